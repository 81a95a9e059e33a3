package auto

import (
	"context"
	"time"

	"pairhelm/session/pair/marker"
)

const (
	watchInterval = 500 * time.Millisecond
	// Without a marker to set it, this is how long edits must rest.
	watchRest = 5 * time.Second
)

// Settled waits until a fingerprint of the work differs from the one seen and has stopped
// changing, then gives the new one. Unlike file events, that works on any file system.
func Settled(ctx context.Context, m marker.Marker, seen string, fingerprint func() (string, error)) (string, error) {
	rest := m.Debounce
	if m.Path == "" {
		rest = watchRest
	}
	var firstEdit, latestEdit time.Time
	for last := seen; ; {
		began := time.Now()
		now, err := fingerprint()
		switch {
		case err != nil:
			return "", err
		case now == seen:
			firstEdit = time.Time{}
		case firstEdit.IsZero():
			firstEdit = began
			latestEdit = began
		case now != last:
			latestEdit = began
		}
		if !firstEdit.IsZero() && (began.Sub(latestEdit) >= rest || began.Sub(firstEdit) >= m.DebounceMax) {
			return now, nil
		}
		last = now
		// A large project is looked at less often, so that watching takes a tenth of a core.
		select {
		case <-time.After(max(watchInterval, 9*time.Since(began))):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
