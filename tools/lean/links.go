package lean

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// A card often links its picture, its title and "Read more" to one page, within this many lines.
const cardLines = 6

// dropNeedlessTargets turns into plain words each link that tells the model nothing new.
func dropNeedlessTargets(links []*link, page *url.URL) {
	self := withoutFragment(withoutTracking(page.String()))
	hasWords := map[string]bool{}
	for _, l := range links {
		hasWords[l.target] = hasWords[l.target] || l.words != ""
	}
	// The same words may lead to several places, as "Reply" does. A repeat is dropped only
	// while the words have led to no other, so that it is never in doubt.
	targetOf := map[string]string{}
	var previous link
	for _, l := range links {
		earlier, seen := targetOf[l.words]
		switch {
		case withoutFragment(l.target) == self:
			l.words = strings.Trim(l.words, "¶↩🔗\ufe0e\ufe0f")
			l.target = ""
		case l.words == "" && (hasWords[l.target] || isPictureFile(l.target)), l.spellsTarget(), earlier == l.target:
			l.target = ""
		case l.target == previous.target && l.line-previous.line <= cardLines:
			l.target = ""
		case seen:
			targetOf[l.words] = ""
			previous = *l
		default:
			targetOf[l.words] = l.target
			previous = *l
		}
	}
}

// withoutFragment also drops a bare site's final slash, which makes no difference.
func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	if strings.Count(address, "/") == 3 {
		return strings.TrimSuffix(address, "/")
	}
	return address
}

// spellsTarget is true when the link's words are its address.
func (l *link) spellsTarget() bool {
	address := strings.TrimPrefix(strings.TrimPrefix(l.target, "mailto:"), "tel:")
	return l.words == address || strings.Count(address, "/") == 3 && l.words+"/" == address
}

// dropSite makes the links that stay on a site start with /, if that saves enough bytes.
func dropSite(links []*link, site string, enough int) bool {
	onSite := slices.DeleteFunc(slices.Clone(links), func(l *link) bool {
		return !strings.HasPrefix(l.target, site+"/") || strings.HasPrefix(l.target, site+"//")
	})
	if len(onSite)*len(site) < enough {
		return false
	}
	for _, l := range onSite {
		l.target = strings.TrimPrefix(l.target, site)
	}
	return true
}

// withoutTracking leaves the rest of the address byte for byte, since a server may depend on that.
func withoutTracking(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	if kept := strings.Join(slices.DeleteFunc(strings.Split(query, "&"), isTracking), "&"); kept != "" {
		address += "?" + kept
	}
	// What follows :~: only tells a browser which words to highlight.
	fragment, _, _ = strings.Cut(fragment, ":~:")
	if fragment != "" {
		address += "#" + fragment
	}
	return address
}

// isTracking knows only parameters that never choose a page. Names such as ref, source and id
// sometimes do, and stay.
func isTracking(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "gclid", "gclsrc", "gad_source", "gad_campaignid", "gbraid", "wbraid", "dclid", "srsltid", "_ga", "_gl",
		"fbclid", "igshid", "msclkid", "wt.mc_id", "twclid", "ttclid", "yclid", "li_fat_id", "ref_src",
		"mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp", "hsctatracking":
		return true
	}
	return strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "mtm_")
}

func isPictureFile(address string) bool {
	file, _, _ := strings.Cut(strings.ToLower(address), "?")
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"}, path.Ext(file))
}
