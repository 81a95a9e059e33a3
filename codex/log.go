package codex

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"pairhelm/codex/redact"
)

const logPartBytes = 256 << 10

// debugLog is the file that each run leaves.
type debugLog struct {
	Prompt    string    `json:"prompt"`
	Args      []string  `json:"args"`
	Cwd       string    `json:"cwd"`
	Stdout    string    `json:"stdout"`
	Stderr    string    `json:"stderr"`
	ExitCode  int       `json:"exit_code"`
	Error     *Error    `json:"error"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
}

// save returns the file's path. A log that cannot be written must not fail the run.
func (r Runner) save(log debugLog) string {
	if r.SaveLog == nil {
		return ""
	}
	var prompt ends
	_, _ = prompt.Write([]byte(log.Prompt))
	mask := r.Mask
	if mask == nil {
		mask = redact.Text
	}
	log.Prompt = mask(prompt.String())
	log.Stdout = mask(log.Stdout)
	log.Stderr = mask(log.Stderr)
	data, _ := json.MarshalIndent(log, "", "  ")
	path, _ := r.SaveLog("codex-*.json", data)
	return path
}

// ends keeps the start and the end of what is written to it.
type ends struct {
	head, tail []byte
	total      int
}

func (e *ends) Write(data []byte) (int, error) {
	e.total += len(data)
	room := min(logPartBytes-len(e.head), len(data))
	e.head = append(e.head, data[:room]...)
	e.tail = append(e.tail, data[room:]...)
	if len(e.tail) > 2*logPartBytes {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-logPartBytes:]...)
	}
	return len(data), nil
}

func (e *ends) String() string {
	tail := e.tail[max(len(e.tail)-logPartBytes, 0):]
	gap := ""
	if lost := e.total - len(e.head) - len(tail); lost > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", lost)
	}
	return strings.ToValidUTF8(string(e.head)+gap+string(tail), "")
}
