package tools

// registry holds the tables of what the server offers. The tables refer to handlers and some handlers
// read the tables, so it is made empty and filled once the handlers exist.
type registry struct {
	tools     []*tool
	queries   []*query
	resources []resource
}

// tool returns nil if there is none of that name.
func (r *registry) tool(name string) *tool {
	for _, t := range r.tools {
		if t.name == name {
			return t
		}
	}
	return nil
}

func (r *registry) resourceURIs() []string {
	var uris []string
	for _, resource := range r.resources {
		uris = append(uris, resource.uri)
	}
	return uris
}
