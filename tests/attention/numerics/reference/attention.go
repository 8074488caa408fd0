package reference

import (
	"math"
	"slices"
)

// NoLimit leaves one side of a window open.
const NoLimit = -1

// Window says which keys a query sees, counted from its own position. The last query sits at the
// last key.
type Window struct{ Left, Right int }

// Head is the attention of one query head over one sequence.
type Head struct {
	Q, K, V Matrix
	Scale   float64
	Window  *Window   // Nil hides no key.
	Softcap float64   // 0 for none.
	Slope   float64   // ALiBi's; 0 for none.
	Sinks   []float64 // Scores that join each softmax, and have no value.
	Dropout float64   // The probability of dropping. Above 0, Kept says what was drawn.
	Kept    func(query, key int) bool
}

// offset is how far the key lies after the query's position.
func (h Head) offset(query, key int) int { return key - (query + h.K.Rows - h.Q.Rows) }

// Sees says whether the mask lets the query attend to the key.
func (h Head) Sees(query, key int) bool {
	w, offset := h.Window, h.offset(query, key)
	return w == nil || (w.Left == NoLimit || -offset <= w.Left) && (w.Right == NoLimit || offset <= w.Right)
}

func (round Precision) scores(h Head) Matrix {
	products := round.rowProducts(h.Q, round.scaled(h.K, h.Scale))
	return NewMatrix(h.Q.Rows, h.K.Rows, func(query, key int) float64 {
		if !h.Sees(query, key) {
			return math.Inf(-1)
		}
		score := products.At(query, key)
		if h.Softcap > 0 {
			score = round(h.Softcap * round(math.Tanh(round(score/h.Softcap))))
		}
		// The slopes are fp32, so this sum is not rounded to 16 bits.
		return score - h.Slope*math.Abs(float64(h.offset(query, key)))
	})
}

// softmax returns each row's weights, and a column of their log-sum-exps.
func (round Precision) softmax(h Head) (weights, lse Matrix) {
	scores := round.scores(h)
	lse = NewMatrix(scores.Rows, 1, func(query, _ int) float64 {
		largest, sum := -math.MaxFloat64, 0.0
		all := slices.Concat(scores.Row(query), h.Sinks)
		for _, score := range all {
			largest = max(largest, score)
		}
		for _, score := range all {
			sum += math.Exp(score - largest)
		}
		return largest + math.Log(sum)
	})
	weights = NewMatrix(scores.Rows, scores.Cols, func(query, key int) float64 {
		if math.IsInf(scores.At(query, key), -1) {
			return 0
		}
		return round(math.Exp(scores.At(query, key) - lse.At(query, 0)))
	})
	return weights, lse
}

// dropped zeroes the elements that dropout did not keep.
func (h Head) dropped(m Matrix) Matrix {
	return NewMatrix(m.Rows, m.Cols, func(query, key int) float64 {
		if h.Dropout > 0 && !h.Kept(query, key) {
			return 0
		}
		return m.At(query, key)
	})
}

// Forward returns the output and a column of log-sum-exps. A query that sees no key gets zeros and
// minus infinity.
func (round Precision) Forward(h Head) (out, lse Matrix) {
	weights, lse := round.softmax(h)
	return round.product(h.dropped(weights), round.scaled(h.V, 1/(1-h.Dropout))), lse
}

// Backward returns the gradients of Q, K and V, given that of the output. Like the kernels, it has
// no derivative for the soft cap.
func (round Precision) Backward(h Head, dOut Matrix) (dQ, dK, dV Matrix) {
	if h.Softcap > 0 {
		panic("reference: no backward pass with a soft cap")
	}
	gain := 1 / (1 - h.Dropout)
	weights, _ := round.softmax(h)
	dWeights := h.dropped(round.rowProducts(dOut, round.scaled(h.V, gain)))
	means := NewMatrix(weights.Rows, 1, func(query, _ int) float64 {
		return dot(weights.Row(query), dWeights.Row(query))
	})
	dScores := NewMatrix(weights.Rows, weights.Cols, func(query, key int) float64 {
		return round(weights.At(query, key) * (dWeights.At(query, key) - means.At(query, 0)))
	})
	dQ = round.product(dScores, round.scaled(h.K, h.Scale))
	dK = round.scaled(round.product(dScores.transposed(), h.Q), h.Scale)
	dV = round.scaled(round.product(h.dropped(weights).transposed(), dOut), gain)
	return dQ, dK, dV
}

// SoftmaxD returns the column that the kernels' backward pass calls D.
func (round Precision) SoftmaxD(h Head, dOut Matrix) Matrix {
	out, _ := round.Forward(h)
	return NewMatrix(out.Rows, 1, func(query, _ int) float64 {
		return (1 - h.Dropout) * dot(dOut.Row(query), out.Row(query))
	})
}

// SinkTerms returns a column with each query's share of the gradient of the head's one sink.
func (round Precision) SinkTerms(h Head, dOut Matrix) Matrix {
	out, lse := round.Forward(h)
	return NewMatrix(out.Rows, 1, func(query, _ int) float64 {
		if math.IsInf(h.Sinks[0], -1) {
			return 0
		}
		return -math.Exp(h.Sinks[0]-lse.At(query, 0)) * dot(dOut.Row(query), out.Row(query))
	})
}
