package client

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Result is what a tool, a resource or a prompt gave.
type Result struct {
	Raw        json.RawMessage
	IsError    bool
	Structured json.RawMessage
	Parts      []Part
}

// Part is one piece of content: a text, a link, or bytes such as an image.
type Part struct {
	Type, Text, URI, MIMEType string
	Data                      []byte
}

type content struct {
	Part
	Blob     []byte
	Resource *content
}

func (c content) flat() Part {
	if c.Resource != nil {
		return c.Resource.flat()
	}
	if c.Data == nil {
		c.Data = c.Blob
	}
	return c.Part
}

// ReadResult takes what it understands of a result. Raw keeps all.
func ReadResult(raw json.RawMessage) Result {
	var read struct {
		IsError           bool
		StructuredContent json.RawMessage
		Content, Contents []content
		Messages          []struct{ Content content }
	}
	_ = json.Unmarshal(raw, &read) // a part of another shape is left out
	result := Result{Raw: raw, IsError: read.IsError}
	if string(read.StructuredContent) != "null" {
		result.Structured = read.StructuredContent
	}
	for _, part := range append(read.Content, read.Contents...) {
		result.Parts = append(result.Parts, part.flat())
	}
	for _, message := range read.Messages {
		result.Parts = append(result.Parts, message.Content.flat())
	}
	return result
}

// Text is all the result's texts, a line each.
func (r Result) Text() string {
	var texts []string
	for _, part := range r.Parts {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// JSON is the structured content, or else the text if that is JSON, or else nil.
func (r Result) JSON() json.RawMessage {
	if text := json.RawMessage(r.Text()); r.Structured == nil && json.Valid(text) {
		return text
	}
	return r.Structured
}

// Complaint is a failed tool's own words.
func (r Result) Complaint() string {
	var said struct{ Error, Next string }
	_ = json.Unmarshal(r.JSON(), &said) // most tools only write a text
	if said.Error != "" {
		return strings.TrimSpace(said.Error + " " + said.Next)
	}
	return cmp.Or(r.Text(), string(r.Raw))
}
