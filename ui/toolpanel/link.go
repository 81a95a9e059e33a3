package toolpanel

import (
	"cmp"
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel/stage"
)

// link is the panel's tie to its target.
type link struct {
	work     *kit.Work
	target   Target
	number   int // Messages from an earlier target carry an earlier number.
	loaded   bool
	gone     bool
	applying bool
	fault    error // Why the latest read failed.
	stop     context.CancelFunc
}

type targetsMsg struct {
	targets []Target
	asked   bool // The user pressed the key for it.
	presets presetsMsg
}

type catalogMsg struct {
	link    int
	catalog selection.Catalog
	err     error
	applied *sent // Set when this answers an apply.
	follows bool  // Another wait is due.
	gone    bool
}

// sent is what an apply asked for.
type sent struct {
	edit    selection.Edit
	changes map[string]selection.State // What it means for each tool.
	count   int
}

func (l *link) load(follows bool) tea.Cmd {
	target, number := l.target, l.number
	return l.work.Do(func(ctx context.Context) tea.Msg {
		catalog, err := target.Load(ctx)
		return catalogMsg{link: number, catalog: catalog, err: err, follows: follows}
	})
}

func (l *link) awaitChange() (cmd tea.Cmd) {
	target, number := l.target, l.number
	cmd, l.stop = l.work.Cancellable(func(ctx context.Context) tea.Msg {
		if err := target.Wait(ctx); err != nil {
			return catalogMsg{link: number, err: err, gone: true}
		}
		catalog, err := target.Load(ctx)
		return catalogMsg{link: number, catalog: catalog, err: err, follows: true}
	})
	return cmd
}

func (l *link) whyNotApply() string {
	switch {
	case l.gone:
		return "That Pi has ended, so nothing can be applied; c chooses another target"
	case l.applying:
		return "Still applying"
	}
	return ""
}

func (l *link) apply(branch string, asked *sent) tea.Cmd {
	l.applying = true
	target, number := l.target, l.number
	return l.work.Do(func(ctx context.Context) tea.Msg {
		catalog, err := target.Edit(ctx, branch, asked.edit)
		return catalogMsg{link: number, catalog: catalog, err: err, applied: asked}
	})
}

func (p *Panel) findTargets(asked bool) tea.Cmd {
	find := p.Targets
	return p.work.Do(func(ctx context.Context) tea.Msg {
		return targetsMsg{targets: find(ctx), asked: asked, presets: readPresets()}
	})
}

func (p *Panel) offer(msg targetsMsg) tea.Cmd {
	if msg.asked && len(msg.targets) == 1 && p.link.loaded && !p.link.gone && p.link.fault == nil {
		p.notice = kit.Notice{Text: "There is nothing else to edit from here"}
		return nil
	}
	if len(msg.targets) == 1 || !msg.asked && len(msg.targets) == 2 {
		return p.attach(msg.targets[0])
	}
	menu := &kit.Menu{Title: "Which tools do you want to edit?"}
	for _, target := range msg.targets {
		menu.Add(target.Title(), "", func() tea.Cmd { return p.attach(target) })
	}
	p.dialogs.Show(menu)
	if msg.asked && p.link.target != nil {
		menu.Preselect(p.link.target.Title())
		return nil
	}
	// Escape then leaves something that is safe to edit.
	return p.attach(msg.targets[len(msg.targets)-1])
}

func (p *Panel) attach(target Target) tea.Cmd {
	if p.link.stop != nil {
		p.link.stop()
	}
	p.link = link{work: p.work, target: target, number: p.link.number + 1}
	p.stage = stage.Stage{}
	p.show(selection.Catalog{})
	return p.link.load(true)
}

func (p *Panel) apply() tea.Cmd {
	return p.link.apply(p.catalog.Branch, &sent{edit: p.stage.Edit(), changes: p.stage.Changes(), count: p.stage.Len()})
}

func (p *Panel) receive(msg catalogMsg) tea.Cmd {
	if msg.link != p.link.number {
		return nil
	}
	if msg.gone {
		p.link.gone = true
		p.notice = kit.Notice{}
		return nil
	}
	switch {
	case msg.applied == nil:
		p.link.fault = msg.err
	case msg.err != nil:
		p.link.applying = false
		p.notice = kit.Failed(fmt.Errorf("not applied: %w", msg.err))
	default:
		p.link.applying = false
		p.notice = readBack(msg.applied, msg.catalog)
		p.stage.Sent(msg.applied.edit)
	}
	if msg.err == nil || msg.catalog.Tools != nil {
		if p.catalog.Branch != "" && msg.catalog.Branch != p.catalog.Branch {
			p.notice = kit.Notice{Text: "Pi is on another branch now", Tone: kit.Warning}
			if p.stage.Len() > 0 {
				p.notice.Text += "; dropped " + p.staged() + " meant for the last one"
			}
			p.stage = stage.Stage{}
		}
		p.show(msg.catalog)
	}
	p.link.loaded = true
	if msg.follows {
		return p.link.awaitChange()
	}
	return nil
}

func (p *Panel) show(catalog selection.Catalog) {
	p.catalog = catalog
	p.stage.Follow(catalog)
	p.panes.list.load()
}

// readBack words an apply by what the target says now, not by what was asked.
func readBack(applied *sent, catalog selection.Catalog) kit.Notice {
	keeper := "Pi"
	if catalog.Branch == "" {
		keeper = "the default everywhere"
	}
	for i := range catalog.Tools {
		if tool := &catalog.Tools[i]; cmp.Or(applied.changes[tool.Name], tool.State) != tool.State {
			return kit.Notice{Text: fmt.Sprintf("Saved, but %s keeps %s %s", keeper, tool.Name, tool.State), Tone: kit.Warning}
		}
	}
	text := "Applied " + kit.Count(applied.count, "change")
	if catalog.Branch == "" {
		text += ", for new Pi sessions and the MCP server"
	}
	return kit.Notice{Text: text, Tone: kit.Success}
}
