/* The real library's one version, which HIP runtimes ask for. What stands in front of the C library
   has none, so that it fits any. */
ROCR_1 { global: hsa_*; rulesRocmEmulator*; local: [A-Z]*; machine; current_call; };
