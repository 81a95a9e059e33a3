package post

import "pairhelm/session/storage"

const (
	ledgerVersion = 1
	maxEntries    = 2000
)

// ledger is the file that says where each comment was posted. A comment outlives
// its branch, so without it every later pull request would get the comment too.
type ledger struct{ path string }

type ledgerFile struct {
	Entries []ledgerEntry `json:"entries"` // The latest last.
}

type ledgerEntry struct {
	Key         string `json:"comment"`
	PullRequest string `json:"pull_request"`
}

// ledgerKey changes with a comment's text, so that one which was edited is posted again.
func ledgerKey(comment Item) string { return digest(comment.ID, comment.Body) }

// postedTo gives the names of pull requests by ledgerKey.
func (l ledger) postedTo() (map[string]string, error) {
	var file ledgerFile
	err := storage.ReadJSON(l.path, ledgerVersion, &file)
	names := map[string]string{}
	for _, entry := range file.Entries {
		names[entry.Key] = entry.PullRequest
	}
	return names, err
}

func (l ledger) record(posted []Item, pullRequest string) error {
	var file ledgerFile
	return storage.UpdateJSON(l.path, ledgerVersion, &file, func() error {
		for _, item := range posted {
			if item.Comment {
				file.Entries = append(file.Entries, ledgerEntry{Key: ledgerKey(item), PullRequest: pullRequest})
			}
		}
		file.Entries = file.Entries[max(len(file.Entries)-maxEntries, 0):]
		return nil
	})
}
