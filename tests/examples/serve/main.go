// Command serve answers a POST of {"q": ROWS, "k": ROWS, "v": ROWS} with the rows of their causal attention.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
)

const maxRequestSize = 16 << 20

func main() {
	address := flag.String("address", "localhost:8080", "where to listen")
	flag.Parse()
	log.Fatal(http.ListenAndServe(*address, http.HandlerFunc(serve)))
}

func serve(w http.ResponseWriter, r *http.Request) {
	var request struct{ Q, K, V [][]float32 }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestSize)).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	rows, err := attend(request.Q, request.K, request.V)
	if err == nil {
		err = json.NewEncoder(w).Encode(rows)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	}
}
