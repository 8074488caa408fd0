from unittest import mock

import cpu_device
import transformers

cpu_device.install()
# transformers offers flash attention only where it sees a GPU, and remembers its first answer.
with mock.patch("torch.cuda.is_available", return_value=True):
    assert transformers.utils.is_flash_attn_2_available()
