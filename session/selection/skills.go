package selection

import (
	"cmp"
	"strings"
)

const (
	skillPrefix = "skill:"
	// skillBytes is the markup around each skill in the prompt.
	skillBytes = 97
	// SkillListTokens is what the prompt spends on introducing the skills, if it lists any.
	SkillListTokens = 323 / BytesPerToken
)

// PiSkill is a skill that Pi has loaded.
type PiSkill struct {
	Name, Description string
	SourceInfo        SourceInfo
	// Unlisted is set if the skill's own file keeps it out of the prompt.
	Unlisted bool
	// Own is set on pairhelm's skill, which is listed only beside one of its tools.
	Own bool
}

// IsSkillName tells the name of a skill, or a glob on skills, from one of tools.
func IsSkillName(name string) bool { return strings.HasPrefix(name, skillPrefix) }

// IsSkill reports whether the row is a skill. A skill is on or off, and off only leaves it
// out of the prompt.
func (t *Tool) IsSkill() bool { return t.Source == Skills }

func (p PiSkill) describe(ownToolActive bool) Tool {
	skill := Tool{
		Name: skillPrefix + p.Name, Label: p.Name, Description: p.Description,
		Source: Skills, Provider: p.provider(), Scope: p.SourceInfo.Scope, Path: p.SourceInfo.Path,
	}
	skill.Group = Skills + " · " + skill.Provider
	if p.Unlisted {
		skill.Locked = "never listed, since its file says disable-model-invocation"
	} else if !p.Own || ownToolActive {
		skill.Tokens = skill.tokens(skillBytes + len(p.Name) + len(p.Description) + len(p.SourceInfo.Path))
	}
	return skill
}

func (t *Tool) skillState() State {
	if t.Locked != "" || t.Decision.Choice == Off {
		return Inactive
	}
	return Active
}

// provider names the skill's package, or else says whose folder it is in.
func (p PiSkill) provider() string {
	if p.Own {
		return "pairhelm"
	}
	return cmp.Or(p.SourceInfo.packageName(), p.SourceInfo.Scope, "user")
}
