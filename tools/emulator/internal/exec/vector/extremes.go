package vector

import "github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"

// An extreme picks one of two floats.
type extreme func(m mode, a, b float64) float64

// besideNaN is the minimum or maximum when a or b is NaN: the other one, unless IEEE mode sees a
// signalling NaN.
func besideNaN(m mode, a, b float64) float64 {
	switch ieee := m&wave.ModeIEEE != 0; {
	case ieee && isSignalling(a):
		return quiet(a)
	case ieee && isSignalling(b):
		return quiet(b)
	case isNaN(b):
		return a
	}
	return b
}

func least(m mode, a, b float64) float64 {
	if isNaN(a) || isNaN(b) {
		return besideNaN(m, a, b)
	}
	return min(a, b)
}

func most(m mode, a, b float64) float64 {
	if isNaN(a) || isNaN(b) {
		return besideNaN(m, a, b)
	}
	return max(a, b)
}

// ofNumbers prefers a number to any NaN, as minimumNumber of IEEE 754-2019 does.
func (e extreme) ofNumbers() extreme {
	return func(m mode, a, b float64) float64 { return e(m&^wave.ModeIEEE, a, b) }
}

// orNaN prefers any NaN to a number, as that standard's minimum does.
func (e extreme) orNaN() extreme {
	return func(m mode, a, b float64) float64 {
		if isNaN(a) {
			return a
		} else if isNaN(b) {
			return b
		}
		return e(m, a, b)
	}
}

func extremeOps(k kind) table {
	two := func(e extreme) definition {
		return floats(k, func(m mode, a, b, _ float64) float64 { return e(m, a, b) })
	}
	three := func(first, then extreme) definition {
		return floats(k, func(m mode, a, b, c float64) float64 { return then(m, first(m, a, b), c) }).keepingHalf()
	}
	ops, suffix := table{}, "_"+k.format().name
	define := func(lowName, highName, variant string, low, high extreme) {
		ops["v_"+lowName+variant+suffix], ops["v_"+highName+variant+suffix] = two(low), two(high)
		ops["v_"+lowName+"3"+variant+suffix], ops["v_"+highName+"3"+variant+suffix] = three(low, low), three(high, high)
		ops["v_"+lowName+highName+variant+suffix], ops["v_"+highName+lowName+variant+suffix] = three(low, high), three(high, low)
	}
	define("min", "max", "", least, most)
	define("min", "max", "_num", extreme(least).ofNumbers(), extreme(most).ofNumbers())
	define("minimum", "maximum", "", extreme(least).orNaN(), extreme(most).orNaN())
	ops["v_med3"+suffix], ops["v_med3_num"+suffix] = median(k, least), median(k, extreme(least).ofNumbers())
	return ops
}

func median(k kind, low extreme) definition {
	return floats(k, func(m mode, a, b, c float64) float64 {
		if isNaN(a) || isNaN(b) || isNaN(c) {
			return low(m, low(m, a, b), c)
		}
		return max(min(a, b), min(max(a, b), c))
	}).keepingHalf()
}
