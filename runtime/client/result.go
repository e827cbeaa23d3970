package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"mcpdesk/runtime/wire"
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
	// Name is a link's, and Role says who speaks a prompt's message.
	Name, Role string
	Data       []byte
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
		Messages          []struct {
			Role    string
			Content content
		}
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
		part := message.Content.flat()
		part.Role = message.Role
		result.Parts = append(result.Parts, part)
	}
	return result
}

// ResultOfRefusal is an error of the protocol as a failed result, for those who judge both alike.
func ResultOfRefusal(refusal *wire.RPCError) Result {
	raw, _ := json.Marshal(refusal) // a number and a text
	text := fmt.Sprintf("%s (error %d)", refusal.Message, refusal.Code)
	return Result{Raw: raw, IsError: true, Parts: []Part{{Text: text}}}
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
