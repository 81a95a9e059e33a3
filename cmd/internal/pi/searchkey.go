package pi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/config"
	"pairhelm/tools"
	"pairhelm/tools/search"
	"pairhelm/ui/kit"
)

// searchCommand is /web-search-config.
type searchCommand struct{ session *session }

// configureSearch takes a key from the overlay to the settings file, so that it never
// passes through Pi's editor, history or session.
func (c searchCommand) configureSearch(ctx context.Context, args string) error {
	s := c.session
	if strings.EqualFold(args, "--show") {
		return c.sayProvider("")
	}
	settings, _ := config.Load() // A setting that is wrong may be the very one to replace.
	form := newSearchForm(tools.SearchProviders(settings))
	if args != "" && !form.show(strings.ToLower(args)) {
		// The words are not repeated, since they may be a key.
		return errors.New("/web-search-config takes only --show or a provider's name; run it alone to type a key unseen")
	}
	if !s.hasTUI() {
		return errors.New("only Pi's TUI can take a key unseen; in a terminal, run `pairhelm config set " +
			config.BraveKey + "`, or see `pairhelm config set --help` for the other providers")
	}
	if err := s.overlay.Show(ctx, form, 64); err != nil || !form.saved {
		return err
	}
	return c.sayProvider("Saved. ")
}

// sayProvider tells the user where searches go, and which keys are set.
func (c searchCommand) sayProvider(lead string) error {
	s := c.session
	settings, err := config.Load()
	providers := tools.SearchProviders(settings)
	service := providers.InUse()
	needed, _ := config.Get(service.Needs)
	sentences := []string{"Search uses " + service.Name + "."}
	switch {
	case !service.Ready:
		sentences = append(sentences, fmt.Sprintf("It cannot work until %s or %s is set.", needed.Name, needed.Env))
	case needed.Secret:
		sentences = append(sentences, fmt.Sprintf("The key in use is %s, from %s.", needed.Value, needed.Source))
		if needed.Source != needed.Env {
			sentences = append(sentences, needed.Env+" is not set.")
		}
	case settings.BraveAPIKey == "":
		sentences = append(sentences, "There is no Brave key.")
	}
	if choice, _ := config.Get(config.SearchProvider); choice.Source == choice.Env {
		sentences = append(sentences, choice.Env+" is set, and decides the provider.")
	}
	sentences = append(sentences, providers.SpareKeys())
	return s.did(lead+strings.TrimSpace(strings.Join(sentences, " ")), err)
}

// searchForm chooses a provider, and takes its key without showing it.
type searchForm struct {
	theme    *kit.Theme
	layout   kit.Layout
	services []search.Service
	inUse    string // A service's ID.
	cursor   int
	input    kit.Input
	notice   kit.Notice
	saving   bool
	saved    bool
}

type searchSavedMsg struct{ err error }

// newSearchForm opens on the provider in use, or on the first if that takes no key.
func newSearchForm(providers search.Providers) *searchForm {
	inUse := providers.InUse()
	form := &searchForm{services: providers.Services(), inUse: inUse.ID, input: kit.NewInput("", "")}
	if takesKey(inUse) {
		form.show(inUse.ID)
	}
	return form
}

func takesKey(service search.Service) bool {
	return slices.ContainsFunc(config.Describe(), func(v config.Value) bool { return v.Name == service.Needs && v.Secret })
}

// show moves to a provider, and says whether there is one with that ID.
func (f *searchForm) show(id string) bool {
	at := slices.IndexFunc(f.services, func(service search.Service) bool { return service.ID == id })
	f.cursor = max(at, 0)
	return at >= 0
}

func (f *searchForm) Init() tea.Cmd { return nil }

func (f *searchForm) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case kit.ThemeMsg:
		f.theme = msg.Theme
	case tea.WindowSizeMsg:
		f.layout = kit.NewLayout(msg.Width, min(msg.Height, 18), 1)
	case tea.KeyMsg:
		return f, f.press(msg)
	case searchSavedMsg:
		f.saving = false
		if msg.err == nil {
			f.saved = true
			return f, tea.Quit
		}
		f.notice = kit.Failed(msg.err)
	}
	return f, nil
}

func (f *searchForm) press(key tea.KeyMsg) tea.Cmd {
	f.notice = kit.Notice{}
	switch kit.KeyName(key) {
	case "esc", "ctrl+c":
		return tea.Quit
	case "down", "tab":
		f.move(1)
	case "up", "shift+tab":
		f.move(-1)
	case "enter":
		return f.save()
	default:
		f.input.Update(key)
	}
	return nil
}

// move drops what was typed, so that one provider's key is never sent to another.
func (f *searchForm) move(by int) {
	f.cursor = (f.cursor + by + len(f.services)) % len(f.services)
	f.input = kit.NewInput("", "")
}

func (f *searchForm) save() tea.Cmd {
	if f.saving {
		return nil
	}
	f.saving = true
	service := f.services[f.cursor]
	typed := strings.TrimSpace(f.input.Value())
	return func() tea.Msg { return searchSavedMsg{err: useProvider(service, typed)} }
}

// useProvider saves what was typed for a provider, and makes searches go to it.
func useProvider(service search.Service, typed string) error {
	if typed == "" && !service.Ready {
		return fmt.Errorf("%s is empty; type or paste it first", service.Needs)
	}
	if typed != "" && service.Needs != "" {
		if err := config.Set(service.Needs, typed); err != nil {
			return err
		}
	}
	settings, _ := config.Load()
	if tools.SearchProviders(settings).InUse().ID == service.ID {
		return nil
	}
	return config.Set(config.SearchProvider, service.ID)
}

func (f *searchForm) View() string {
	if f.layout.Width == 0 {
		return ""
	}
	th := f.theme
	width := f.layout.Inner()
	service := f.services[f.cursor]
	title := service.Name
	entry := ""
	help := "It needs no key, but challenges an address that searches often."
	switch {
	case takesKey(service):
		title += " key"
		dots := strings.Repeat("•", max(min(utf8.RuneCountInString(f.input.Value()), width-3), 0))
		entry = th.Accent.Render("› ") + dots + th.Cursor.Render(" ")
		help = "Type or paste it. It is saved in pairhelm's settings, which only you can read."
	case service.Needs != "":
		title += " address"
		entry = th.Accent.Render("› ") + kit.Tail(kit.Line(f.input.Value()), width-3) + th.Cursor.Render(" ")
		help = "Type or paste the URL of your instance."
	}
	if service.Ready && service.Needs != "" {
		help = "Leave this empty to keep the one that is set, or type or paste another."
	}
	// The entry comes first, so that a short terminal cuts the list and not what is typed.
	lines := slices.Concat([]string{entry, ""}, f.rows(width), []string{""}, kit.Styled(th.Muted, help, width))
	return kit.Frame{
		Layout: f.layout, Header: []string{th.Title.Render("Web search")}, Notice: f.notice,
		Panes:  []kit.Pane{{Title: title, Width: width, Lines: lines, Focused: true}},
		Footer: kit.Hints("↑↓", "provider", "enter", "save and use", "esc", "cancel").Footer(th, width),
	}.View(th)
}

func (f *searchForm) rows(width int) (rows []string) {
	for i, service := range f.services {
		state := "not set up"
		switch {
		case service.ID == f.inUse && service.Ready:
			state = "in use"
		case service.Ready:
			state = "ready"
		}
		rows = append(rows, kit.Row(f.theme, fmt.Sprintf("%-14s%s", service.Name, f.theme.Muted.Render(state)), width, i == f.cursor))
	}
	return rows
}
