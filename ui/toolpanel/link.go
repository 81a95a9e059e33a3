package toolpanel

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"pairhelm/session/selection"
	"pairhelm/ui/kit"
)

// link is the panel's tie to its target.
type link struct {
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
	asked   bool
}

type catalogMsg struct {
	link    int
	catalog selection.Catalog
	err     error
	applied selection.Changes // Set when this answers an apply.
	follows bool              // Another wait is due.
	gone    bool
}

func (p *Panel) findTargets(asked bool) tea.Cmd {
	find := p.Targets
	return p.work.Do(func(ctx context.Context) tea.Msg { return targetsMsg{find(ctx), asked} })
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
	p.link, p.stage = link{target: target, number: p.link.number + 1}, selection.Stage{}
	p.show(selection.Catalog{})
	return p.load(true)
}

func (p *Panel) load(follows bool) tea.Cmd {
	target, number := p.link.target, p.link.number
	return p.work.Do(func(ctx context.Context) tea.Msg {
		catalog, err := target.Load(ctx)
		return catalogMsg{link: number, catalog: catalog, err: err, follows: follows}
	})
}

func (p *Panel) awaitChange() (cmd tea.Cmd) {
	target, number := p.link.target, p.link.number
	cmd, p.link.stop = p.work.Cancellable(func(ctx context.Context) tea.Msg {
		if err := target.Wait(ctx); err != nil {
			return catalogMsg{link: number, err: err, gone: true}
		}
		catalog, err := target.Load(ctx)
		return catalogMsg{link: number, catalog: catalog, err: err, follows: true}
	})
	return cmd
}

func (p *Panel) whyNotApply() string {
	switch {
	case p.link.gone:
		return "That Pi has ended, so nothing can be applied; c chooses another target"
	case p.link.applying:
		return "Still applying"
	case p.stage.Len() == 0:
		return "Nothing is staged; space stages a change"
	}
	return ""
}

func (p *Panel) apply() tea.Cmd {
	p.link.applying = true
	target, number, branch, changes := p.link.target, p.link.number, p.catalog.Branch, p.stage.Changes()
	return p.work.Do(func(ctx context.Context) tea.Msg {
		catalog, err := target.Apply(ctx, branch, changes)
		return catalogMsg{link: number, catalog: catalog, err: err, applied: changes}
	})
}

func (p *Panel) receive(msg catalogMsg) tea.Cmd {
	if msg.link != p.link.number {
		return nil
	}
	if msg.gone {
		p.link.gone, p.notice = true, kit.Notice{}
		return nil
	}
	switch {
	case msg.applied == nil:
		p.link.fault = msg.err
	case msg.err != nil:
		p.link.applying, p.notice = false, kit.Failed(fmt.Errorf("not applied: %w", msg.err))
	default:
		p.link.applying, p.notice = false, readBack(msg.applied, msg.catalog)
		p.stage.Applied(msg.applied)
	}
	if msg.err == nil || msg.catalog.Tools != nil {
		if p.catalog.Branch != "" && msg.catalog.Branch != p.catalog.Branch {
			p.notice = kit.Notice{Text: "Pi is on another branch now", Tone: kit.Warning}
			if p.stage.Len() > 0 {
				p.notice.Text += "; dropped " + p.staged() + " meant for the last one"
			}
			p.stage = selection.Stage{}
		}
		p.show(msg.catalog)
	}
	if p.link.loaded = true; msg.follows {
		return p.awaitChange()
	}
	return nil
}

func (p *Panel) show(catalog selection.Catalog) {
	p.catalog = catalog
	p.stage.Refresh(catalog.Tools)
	p.list.load(catalog.Tools, &p.stage)
}

// readBack words an apply by what the target says now, not by what was asked.
func readBack(applied selection.Changes, catalog selection.Catalog) kit.Notice {
	for i := range catalog.Tools {
		if tool := &catalog.Tools[i]; tool.Under(applied[tool.Name]) != tool.State {
			return kit.Notice{Text: fmt.Sprintf("Saved, but Pi keeps %s %s", tool.Name, tool.State), Tone: kit.Warning}
		}
	}
	text := "Applied " + kit.Count(len(applied), "change")
	if catalog.Branch == "" {
		text += ", for new Pi sessions and the MCP server"
	}
	return kit.Notice{Text: text, Tone: kit.Success}
}
