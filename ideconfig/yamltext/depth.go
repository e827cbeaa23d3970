// Package yamltext guards the YAML parser, for editors' files and suites alike.
package yamltext

import "github.com/goccy/go-yaml/token"

// MaxDepth is how deeply values may be nested.
const MaxDepth = 50

// widestIndent is the most columns that one level of a block is taken to have.
const widestIndent = 8

// FirstTooDeep finds a token that the recursive parser should never see, or else gives nil.
// It counts brackets, and judges a dash or an explicit key by its column.
func FirstTooDeep(tokens token.Tokens) *token.Token {
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		opensBlock := t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType
		if depth > MaxDepth || opensBlock && t.Position.Column > widestIndent*MaxDepth {
			return t
		}
	}
	return nil
}
