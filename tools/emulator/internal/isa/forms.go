package isa

type form struct{}
