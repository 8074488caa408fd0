package isa

import (
	"regexp"
	"strings"
)

// RDNA has renamed many instructions that do what they did on GFX9. These rules lead back to the old names,
// in order, so that what an instruction computes and how it is checked are each written once.
var renamings = []struct {
	pattern *regexp.Regexp
	old     string
}{
	{regexp.MustCompile(`^(s_(?:add|sub)k?)_co(_[iu]32)`), "$1$2"},
	{regexp.MustCompile(`^(v_cmpx?)_t_f`), "${1}_tru_f"},
	{regexp.MustCompile(`^(ds_m(?:in|ax)|\w+_atomic_m(?:in|ax))_num`), "$1"},
	{regexp.MustCompile(`_atomic_(min|max)_i(\d+)`), "_atomic_s${1}_i$2"},
	{regexp.MustCompile(`_atomic_(min|max)_u(\d+)`), "_atomic_u${1}_u$2"},
	{regexp.MustCompile(`(_d16(?:_hi)?)(_[biu]\d+)$`), "$2$1"},
}

var renamedParts = strings.NewReplacer(
	"s_add_co_ci_", "s_addc_", "s_sub_co_ci_", "s_subb_", "v_add_co_ci_", "v_addc_co_", "v_sub_co_ci_", "v_subb_co_", "v_subrev_co_ci_", "v_subbrev_co_",
	"v_mad_co_", "v_mad_", "_nc_", "_", "_not0_", "n1_", "_not1_", "n2_",
	"s_ctz_", "s_ff1_", "s_clz_i32_u", "s_flbit_i32_b", "s_cls_", "s_flbit_", "v_ctz_i32_", "v_ffbl_", "v_clz_i32_", "v_ffbh_", "v_cls_", "v_ffbh_",
	"v_cvt_nearest_", "v_cvt_rpi_", "v_cvt_floor_", "v_cvt_flr_", "_pk_rtz_", "_pkrtz_", "_pk_norm_", "_pknorm_", "_dx9_zero_", "_legacy_", "dot2acc_", "dot2c_",
	"ds_load_2addr_stride64_", "ds_read2st64_", "ds_load_2addr_", "ds_read2_", "ds_load_", "ds_read_",
	"ds_store_2addr_stride64_", "ds_write2st64_", "ds_store_2addr_", "ds_write2_", "ds_store_", "ds_write_",
	"ds_storexchg_2addr_stride64_", "ds_wrxchg2st64_", "ds_storexchg_2addr_", "ds_wrxchg2_", "ds_storexchg_", "ds_wrxchg_",
	"_atomic_csub_", "_atomic_sub_clamp_", "s_wait_alu", "s_waitcnt_depctr",
	// A wave waits there for all others, and s_barrier_signal only says how much of its past they may rely on.
	"s_barrier_wait", "s_barrier",
)

func oldName(name string) string {
	name = renamedParts.Replace(name)
	for _, r := range renamings {
		name = r.pattern.ReplaceAllString(name, r.old)
	}
	return name
}
