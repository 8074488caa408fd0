package vector

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/simd"

// route says which kernel computes an opcode. Kernels of singles serve f16 too: such sources are
// widened first, and such a result is narrowed.
type route struct {
	op       simd.Op
	swapped  bool // the first two sources
	inverted bool // the flags
	quieted  bool // the sources, of which a signalling NaN would otherwise win
	partial  bool // its flags, and VCC if the opcode reads that, are lanes that it leaves to the definition
}

// routes leaves out the comparisons. A source that an opcode lacks is 0.
var routes = map[route]string{
	{op: simd.Move}: `v_mov_b32 v_accvgpr_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32
		v_cvt_f32_f16 v_cvt_f16_f32 v_mov_b16`,
	{op: simd.Add}:                             "v_add_u32 v_add_i32 v_add_u16 v_add_i16",
	{op: simd.Subtract}:                        "v_sub_u32 v_sub_i32 v_sub_u16 v_sub_i16",
	{op: simd.Subtract, swapped: true}:         "v_subrev_u32 v_subrev_u16",
	{op: simd.Multiply}:                        "v_mul_lo_u32 v_mul_lo_u16",
	{op: simd.And}:                             "v_and_b32",
	{op: simd.Or}:                              "v_or_b32",
	{op: simd.Xor}:                             "v_xor_b32",
	{op: simd.Min}:                             "v_min_i32 v_min_i16",
	{op: simd.Max}:                             "v_max_i32 v_max_i16",
	{op: simd.MinUnsigned}:                     "v_min_u32 v_min_u16",
	{op: simd.MaxUnsigned}:                     "v_max_u32 v_max_u16",
	{op: simd.ShiftLeft, swapped: true}:        "v_lshlrev_b32",
	{op: simd.ShiftRight, swapped: true}:       "v_lshrrev_b32",
	{op: simd.ShiftRightSigned, swapped: true}: "v_ashrrev_i32",
	{op: simd.AddThree}:                        "v_add3_u32",
	{op: simd.OrThree}:                         "v_or3_b32",
	{op: simd.AndOr}:                           "v_and_or_b32",
	{op: simd.XorAdd}:                          "v_xad_u32",
	{op: simd.ShiftAdd}:                        "v_lshl_add_u32",
	{op: simd.ShiftOr}:                         "v_lshl_or_b32",
	{op: simd.AddShift}:                        "v_add_lshl_u32",
	{op: simd.MultiplyAdd}:                     "v_mad_u16 v_mad_i16 v_mad_legacy_u16 v_mad_legacy_i16 v_mad_u32_u16 v_mad_i32_i16",
	{op: simd.MultiplyAdd24}:                   "v_mul_i32_i24 v_mad_i32_i24",
	{op: simd.MultiplyAddUnsigned24}:           "v_mul_u32_u24 v_mad_u32_u24",
	{op: simd.PackHalves}:                      "v_pack_b32_f16",
	{op: simd.DotBytes}:                        "v_dot4_i32_i8 v_dot4c_i32_i8",
	{op: simd.Extract}:                         "v_bfe_u32",
	{op: simd.Insert}:                          "v_bfi_b32",
	{op: simd.ShiftJoined}:                     "v_alignbit_b32",
	{op: simd.PermuteBytes}:                    "v_perm_b32",
	{op: simd.Select}:                          "v_cndmask_b32 v_cndmask_b16",

	{op: simd.AddCarryOut}:                       "v_add_co_u32",
	{op: simd.AddWithCarry}:                      "v_addc_co_u32",
	{op: simd.SubtractWithBorrow}:                "v_sub_co_u32 v_subb_co_u32",
	{op: simd.SubtractWithBorrow, swapped: true}: "v_subrev_co_u32 v_subbrev_co_u32",

	{op: simd.MoveLong}:                            "v_mov_b64",
	{op: simd.ShiftLongLeft, swapped: true}:        "v_lshlrev_b64",
	{op: simd.ShiftLongRight, swapped: true}:       "v_lshrrev_b64",
	{op: simd.ShiftLongRightSigned, swapped: true}: "v_ashrrev_i64",
	{op: simd.ShiftAddLongs}:                       "v_lshl_add_u64",
	{op: simd.MultiplyHigh}:                        "v_mul_hi_i32",
	{op: simd.MultiplyHighUnsigned}:                "v_mul_hi_u32",
	{op: simd.MultiplyAddLong}:                     "v_mad_i64_i32",
	{op: simd.MultiplyAddUnsignedLong}:             "v_mad_u64_u32",
	{op: simd.AddDoubles}:                          "v_add_f64",
	{op: simd.MultiplyDoubles}:                     "v_mul_f64",
	{op: simd.FuseDoubles}:                         "v_fma_f64 v_fmac_f64",

	{op: simd.AddSingles}:                     "v_add_f32 v_add_f16",
	{op: simd.SubtractSingles}:                "v_sub_f32 v_sub_f16",
	{op: simd.SubtractSingles, swapped: true}: "v_subrev_f32 v_subrev_f16",
	{op: simd.MultiplySingles}:                "v_mul_f32 v_mul_f16",
	{op: simd.FuseSingles}:                    "v_fma_f32 v_fmac_f32 v_fmamk_f32 v_fmaak_f32",
	{op: simd.MultiplyAddSingles}:             "v_mad_f32 v_mac_f32 v_madmk_f32 v_madak_f32",
	{op: simd.FuseHalves}:                     "v_fma_f16 v_fmac_f16 v_fma_legacy_f16",
	{op: simd.MinSingles}:                     "v_min_f32",
	{op: simd.MaxSingles}:                     "v_max_f32",
	{op: simd.MinThreeSingles}:                "v_min3_f32",
	{op: simd.MaxThreeSingles}:                "v_max3_f32",
	{op: simd.Reciprocal}:                     "v_rcp_f32 v_rcp_iflag_f32",
	{op: simd.SquareRoot}:                     "v_sqrt_f32",
	{op: simd.ReciprocalRoot}:                 "v_rsq_f32",
	{op: simd.Ldexp}:                          "v_ldexp_f32",
	{op: simd.Exp2}:                           "v_exp_f32",
	{op: simd.RoundToEven}:                    "v_rndne_f32",
	{op: simd.Floor}:                          "v_floor_f32",
	{op: simd.Ceil}:                           "v_ceil_f32",
	{op: simd.Trunc}:                          "v_trunc_f32",
	{op: simd.IntegerToSingle}:                "v_cvt_f32_i32",
	{op: simd.UnsignedToSingle}:               "v_cvt_f32_u32",
	{op: simd.SingleToInteger}:                "v_cvt_i32_f32",
	{op: simd.SingleToUnsigned}:               "v_cvt_u32_f32",

	{op: simd.MinSingles, quieted: true}:      "v_min_num_f32",
	{op: simd.MaxSingles, quieted: true}:      "v_max_num_f32",
	{op: simd.MinThreeSingles, quieted: true}: "v_min3_num_f32",
	{op: simd.MaxThreeSingles, quieted: true}: "v_max3_num_f32",

	{op: simd.ScaleForDivision, partial: true}: "v_div_scale_f32",
	{op: simd.FuseSingles, partial: true}:      "v_div_fmas_f32",
	{op: simd.FixQuotient, partial: true}:      "v_div_fixup_f32",
}

// routeAmong finds a predicate, or its opposite, among those that have a kernel.
func (p predicate) routeAmong(known map[predicate]route, always predicate) route {
	if r, found := known[p]; found {
		return r
	}
	r := known[p^always]
	r.inverted = true
	return r
}

func (p predicate) integerRoute(k kind, signed bool) route {
	same, more := simd.Equal, simd.GreaterUnsigned
	switch {
	case k == u64 && signed:
		same, more = simd.EqualLongs, simd.GreaterLongs
	case k == u64:
		same, more = simd.EqualLongs, simd.GreaterUnsignedLongs
	case signed:
		more = simd.Greater
	}
	return p.routeAmong(map[predicate]route{
		equal:   {op: same},
		greater: {op: more},
		less:    {op: more, swapped: true},
	}, less|equal|greater)
}

func (p predicate) floatRoute() route {
	return p.routeAmong(map[predicate]route{
		equal:                  {op: simd.EqualSingles},
		greater:                {op: simd.GreaterSingles},
		less:                   {op: simd.GreaterSingles, swapped: true},
		greater | equal:        {op: simd.AtLeastSingles},
		less | equal:           {op: simd.AtLeastSingles, swapped: true},
		less | greater:         {op: simd.DifferentSingles},
		less | equal | greater: {op: simd.OrderedSingles},
	}, less|equal|greater|unordered)
}
