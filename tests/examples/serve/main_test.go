package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// rows returns, as JSON, a row for each value that is filled with it.
func rows(headDim int, values ...float32) json.RawMessage {
	var all [][]float32
	for _, value := range values {
		all = append(all, slices.Repeat([]float32{value}, headDim))
	}
	text, _ := json.Marshal(all)
	return text
}

func post(headDim int) string {
	request, _ := json.Marshal(map[string]any{"q": rows(headDim, 0, 0, 0), "k": rows(headDim, 1, 2, 3), "v": rows(headDim, 2, 4, 9)})
	response := httptest.NewRecorder()
	serve(response, httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(request)))
	return strings.TrimSpace(response.Body.String())
}

func TestEqualScoresGiveTheMeanSoFar(t *testing.T) {
	if got := post(64); got != string(rows(64, 2, 3, 5)) {
		t.Fatal(got)
	}
}

func TestAnotherHeadSizeSaysWhatToAdd(t *testing.T) {
	if got := post(128); !strings.Contains(got, "add 128 to head_dims") {
		t.Fatal(got)
	}
}
