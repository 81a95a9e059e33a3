package redact

import (
	"encoding/binary"
	"slices"
)

// Known is a set of secrets that are masked wherever they appear. A nil one is empty.
type Known struct {
	sources map[string]string // By secret.
	// lengths holds the lengths of the secrets that start with some eight bytes.
	lengths map[uint64][]int
	// mayStart has a bit for each key of lengths, so that most places need no look-up.
	mayStart [1 << filterBits / 64]uint64
}

const filterBits = 18

func filterBit(start uint64) (word, bit uint64) {
	hash := start * 0x9e3779b97f4a7c15 >> (64 - filterBits)
	return hash / 64, 1 << (hash % 64)
}

func startAt(text string, i int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[i : i+minKnownBytes]))
}

// NewKnown indexes secrets from ValuesOf. Each is given with the name of its file.
func NewKnown(sources map[string]string) *Known {
	if len(sources) == 0 {
		return nil
	}
	k := &Known{sources: sources, lengths: map[uint64][]int{}}
	for secret := range sources {
		start := startAt(secret, 0)
		if !slices.Contains(k.lengths[start], len(secret)) {
			k.lengths[start] = append(k.lengths[start], len(secret))
		}
		word, bit := filterBit(start)
		k.mayStart[word] |= bit
	}
	return k
}

// find gives each place of each secret, in order. They may overlap.
func (k *Known) find(text string) (spans []span) {
	if k == nil {
		return nil
	}
	for i := 0; i+minKnownBytes <= len(text); i++ {
		start := startAt(text, i)
		if word, bit := filterBit(start); k.mayStart[word]&bit == 0 {
			continue
		}
		for _, length := range k.lengths[start] {
			if _, found := k.sources[text[i:min(i+length, len(text))]]; found && i+length <= len(text) {
				spans = append(spans, span{start: i, end: i + length})
			}
		}
	}
	return spans
}

// In lists the secrets that a text holds.
func (k *Known) In(text string) []string {
	var secrets []string
	for _, place := range k.find(text) {
		secrets = append(secrets, text[place.start:place.end])
	}
	return secrets
}
