package tools

// New builds the registry. Tools read the settings at each call, so one registry can
// serve a process for its whole life.
func New() *Registry {
	var tools []Tool
	return &Registry{tools}
}
