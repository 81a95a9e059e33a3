package auto

import (
	"slices"
	"strings"
	"sync"
)

const maxLoggedRequests = 50

// requestLog keeps, in memory only, the user's requests that led to edits.
type requestLog struct {
	mu      sync.Mutex
	current []*request // Those that the agent is working on.
	earlier []*request
}

type request struct {
	text  string
	files map[string]bool // Edited while the agent worked on it.
}

// Requested notes what the user asked of the agent. A request that steers a run joins
// those that the agent is working on; any other takes their place.
func (a *Auto) Requested(text string, steers bool) { a.requests.add(text, steers) }

// Requests gives the user's requests that led to edits of any of the files, the oldest first.
func (a *Auto) Requests(files []string) []string { return a.requests.leadingTo(files) }

func (l *requestLog) add(text string, steers bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !steers {
		led := slices.DeleteFunc(l.current, func(r *request) bool { return len(r.files) == 0 })
		l.earlier = append(l.earlier, led...)
		l.earlier = l.earlier[max(len(l.earlier)-maxLoggedRequests, 0):]
		l.current = nil
	}
	if strings.TrimSpace(text) != "" {
		l.current = append(l.current, &request{text: text, files: map[string]bool{}})
	}
}

func (l *requestLog) edited(files []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.current {
		for _, file := range files {
			r.files[file] = true
		}
	}
}

func (l *requestLog) leadingTo(files []string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var texts []string
	for _, r := range slices.Concat(l.earlier, l.current) {
		if slices.ContainsFunc(files, func(file string) bool { return r.files[file] }) {
			texts = append(texts, r.text)
		}
	}
	return texts
}
