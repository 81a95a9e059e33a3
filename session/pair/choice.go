package pair

import (
	"cmp"
	"path/filepath"

	"pairhelm/session/config"
)

const choiceVersion = 1

type choice struct {
	Model  string `json:"model"`
	Effort string `json:"effort"`
}

func choicePath() string { return filepath.Join(config.StateDir(), "reviewer.json") }

// Suggest gives the model and effort for a picker to start on: the marker's, else the
// last that the user chose. It never stands in for a choice.
func (m *Marker) Suggest() (model, effort string) {
	var last choice
	_ = config.ReadJSON(choicePath(), choiceVersion, &last)
	return cmp.Or(m.Model, last.Model), cmp.Or(m.Effort, last.Effort)
}

// Remember keeps the terms' model and effort for Suggest.
func (t Terms) Remember() error {
	var last choice
	return config.UpdateJSON(choicePath(), choiceVersion, &last, func() error {
		last = choice{t.Model, t.Effort}
		return nil
	})
}
