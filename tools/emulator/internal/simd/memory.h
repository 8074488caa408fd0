// The kernels behind memory.go. A holds the offsets of the lanes in MASK, and D is their first register.

#define NEXT_LANES(count) ADDQ $(4*count), AX; SHRQ $count, MASK; JNZ each

// Adds to V2 the bits in which A, less the offsets of consecutive words, and B differ from their lanes 0.
#define COMPARE(at) VPADDD ·consecutiveWords+at(SB), V0, V3; VXORPS at(SI), V3, V3; VXORPS at(BX), V1, V4; VORPS V3, V4, V3; VORPS V3, V2, V2

KERNEL(const_consecutive, consecutive)
	VPBROADCASTD (SI), V0
	VPBROADCASTD (BX), V1
	ZERO(V2)
	WHOLE(COMPARE)
	FOLD(VORPS, V2, Y2)
	VPTEST       Y2, Y2
	SETEQ        FLAGS
	RETURN_FLAGS

// V1 holds the lanes before those in hand. For lane 0 that may be any.
KERNEL(const_steps, steps)
	SPREAD(WORD, V2)
	CONSTANT(4, V1)
	VMOVUPS  ·consecutiveWords(SB), V3
	VPSUBD   V1, V3, V3
	VPSRLD   $2, V3, V3
	VPERMD   A, V3, V1
	JMP      first
	EACH
	VMOVUPS  -4(SI)(AX*1), V1
first:
	VPADDD   V2, V1, V1
	IF_EQUAL(V1, A)
	RECORD
	NEXT
	ANDQ     $-2, FLAGS
	RETURN_FLAGS

#define WIDEN_BOUNDS(at) VMOVUPS at(SI)(AX*1), V2; VPMINUD V2, V0, V0; VPMAXUD V2, V1, V1

// The highest word is the inverse of the lowest inverse, so one minimum finds both.
KERNEL(const_bounds, bounds)
	VMOVUPS      A, V0
	VMOVUPS      V0, V1
	EACH
	WIDEN_BOUNDS(0)
	IF_NARROW(WIDEN_BOUNDS(32))
	NEXT_LANES(16)
	FOLD(VPMINUD, V0, Y0)
	FOLD(VPMAXUD, V1, Y1)
	VPCMPEQD     Y2, Y2, Y2
	VPXOR        Y2, Y1, Y1
	VPUNPCKLDQ   Y1, Y0, Y2
	VPUNPCKHDQ   Y1, Y0, Y0
	VPMINUD      Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMINUD      X1, X0, X0
	VPSHUFD      $0xee, X0, X1
	VPMINUD      X1, X0, X0
	VMOVQ        X0, FLAGS
	MOVQ         $0xffffffff00000000, R8
	XORQ         R8, FLAGS
	RETURN_FLAGS

// The rest takes 8 lanes at a time at both levels, with plain loads and stores: the gather
// instructions of many processors are slower. BX, less WORD, is where offset 0 leads.
#define EACH_EIGHT SUBQ WORD, BX; EACH
#define END_OF_EIGHT NEXT_LANES(8); RETURN
#define FIND(lane) MOVL (4*lane)(SI)(AX*1), R8
#define FOUND (BX)(R8*1)
#define REGISTER(n) (256*n)(DI)(AX*1)

// Finds lane 0, and jumps unless the lanes' words follow each other.
#define UNLESS_CONSECUTIVE(label) \
	VPBROADCASTD A, Y0; VPADDD ·consecutiveWords(SB), Y0, Y0; VPCMPEQD A, Y0, Y0 \
	VMOVMSKPS Y0, R11; FIND(0); CMPL R11, $0xff; JNE label

#define LOAD_WORD(lane) FIND(lane); VPBROADCASTD FOUND, Y1; VPBLENDD $(1<<lane), Y1, Y0, Y0

KERNEL(const_gatherWords, gatherWords)
	EACH_EIGHT
	UNLESS_CONSECUTIVE(apart)
	VMOVUPS FOUND, Y0
	VMOVUPS Y0, D
	END_OF_EIGHT

apart:
	VMOVD   FOUND, X0
	LOAD_WORD(1); LOAD_WORD(2); LOAD_WORD(3); LOAD_WORD(4); LOAD_WORD(5); LOAD_WORD(6); LOAD_WORD(7)
	VMOVUPS Y0, D
	END_OF_EIGHT

#define LOAD_PAIR(lane, place, d) FIND(lane); VPBROADCASTQ FOUND, Y2; VPBLENDD $(3<<(2*place)), Y2, d, d
#define LOAD_PAIRS(lane, d) FIND(lane); VPBROADCASTQ FOUND, d; LOAD_PAIR((lane+1), 1, d); LOAD_PAIR((lane+4), 2, d); LOAD_PAIR((lane+5), 3, d)

KERNEL(const_gatherPairs, gatherPairs)
	EACH_EIGHT
	LOAD_PAIRS(0, Y0)
	LOAD_PAIRS(2, Y1)
	LOW_WORDS(Y0, Y1, Y2)
	HIGH_WORDS(Y0, Y1, Y3)
	VMOVUPS Y2, REGISTER(0)
	VMOVUPS Y3, REGISTER(1)
	END_OF_EIGHT

// Transposes 4 by 4 words in each half of Y0 to Y3.
#define TRANSPOSE \
	VPUNPCKLDQ Y1, Y0, Y4; VPUNPCKHDQ Y1, Y0, Y5; VPUNPCKLDQ Y3, Y2, Y6; VPUNPCKHDQ Y3, Y2, Y7 \
	VPUNPCKLQDQ Y6, Y4, Y0; VPUNPCKHQDQ Y6, Y4, Y1; VPUNPCKLQDQ Y7, Y5, Y2; VPUNPCKHQDQ Y7, Y5, Y3
#define LOAD_QUADS(lane, x, y) FIND(lane); VMOVUPS FOUND, x; FIND((lane+4)); VINSERTI128 $1, FOUND, y, y

KERNEL(const_gatherQuads, gatherQuads)
	EACH_EIGHT
	LOAD_QUADS(0, X0, Y0); LOAD_QUADS(1, X1, Y1); LOAD_QUADS(2, X2, Y2); LOAD_QUADS(3, X3, Y3)
	TRANSPOSE
	VMOVUPS Y0, REGISTER(0); VMOVUPS Y1, REGISTER(1); VMOVUPS Y2, REGISTER(2); VMOVUPS Y3, REGISTER(3)
	END_OF_EIGHT

#define STORE_WORD(lane) FIND(lane); MOVL (4*lane)(DI)(AX*1), R11; MOVL R11, FOUND

KERNEL(const_scatterWords, scatterWords)
	EACH_EIGHT
	UNLESS_CONSECUTIVE(apart)
	VMOVUPS D, Y0
	VMOVUPS Y0, FOUND
	END_OF_EIGHT

apart:
	STORE_WORD(0); STORE_WORD(1); STORE_WORD(2); STORE_WORD(3); STORE_WORD(4); STORE_WORD(5); STORE_WORD(6); STORE_WORD(7)
	END_OF_EIGHT

#define STORE_PAIRS(lane, x) FIND(lane); VMOVQ x, FOUND; FIND((lane+1)); VMOVHPS x, FOUND

KERNEL(const_scatterPairs, scatterPairs)
	EACH_EIGHT
	JOIN(REGISTER(0), REGISTER(1), Y0, Y1)
	VEXTRACTI128 $1, Y0, X2
	VEXTRACTI128 $1, Y1, X3
	STORE_PAIRS(0, X0); STORE_PAIRS(2, X1); STORE_PAIRS(4, X2); STORE_PAIRS(6, X3)
	END_OF_EIGHT

#define STORE_QUAD(half, lane, y) FIND((4*half+lane)); VEXTRACTI128 $half, y, FOUND
#define STORE_QUADS(half) STORE_QUAD(half, 0, Y0); STORE_QUAD(half, 1, Y1); STORE_QUAD(half, 2, Y2); STORE_QUAD(half, 3, Y3)

KERNEL(const_scatterQuads, scatterQuads)
	EACH_EIGHT
	VMOVUPS REGISTER(0), Y0; VMOVUPS REGISTER(1), Y1; VMOVUPS REGISTER(2), Y2; VMOVUPS REGISTER(3), Y3
	TRANSPOSE
	STORE_QUADS(0); STORE_QUADS(1)
	END_OF_EIGHT
