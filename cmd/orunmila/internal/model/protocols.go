package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// protocol is one provider's way to ask for an answer in a fixed form.
type protocol interface {
	request(model, question string) ([]byte, error)
	// answer returns the text of a reply, if the model finished it.
	answer(reply []byte) (string, error)
}

// mostTokens leaves room for a model's thinking, which counts against it.
const mostTokens = 4096

var (
	errRefused    = errors.New("the model declined to answer")
	errCutOff     = errors.New("the model's answer was cut off")
	errNotAnswer  = errors.New("the reply is not in the provider's format")
	errNotVerdict = errors.New("the model's answer is not a verdict")
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type anthropic struct{}

func (anthropic) request(model, question string) ([]byte, error) {
	return json.Marshal(struct {
		Model     string          `json:"model"`
		MaxTokens int             `json:"max_tokens"`
		System    string          `json:"system"`
		Messages  []message       `json:"messages"`
		Output    json.RawMessage `json:"output_config"`
	}{model, mostTokens, instructions, []message{{"user", question}},
		json.RawMessage(`{"format":{"type":"json_schema","schema":` + answerSchema + `}}`)})
}

func (anthropic) answer(data []byte) (string, error) {
	var reply struct {
		Stop    string `json:"stop_reason"`
		Content []struct{ Type, Text string }
	}
	if json.Unmarshal(data, &reply) != nil {
		return "", errNotAnswer
	}
	var text strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), whyStopped(reply.Stop)
}

// openAI is also spoken by other servers, which know only the older name for the limit on tokens.
type openAI struct{ newerLimit bool }

func (o openAI) request(model, question string) ([]byte, error) {
	body := struct {
		Model               string          `json:"model"`
		MaxTokens           int             `json:"max_tokens,omitempty"`
		MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
		Messages            []message       `json:"messages"`
		Format              json.RawMessage `json:"response_format"`
	}{Model: model, MaxTokens: mostTokens, Messages: []message{{"system", instructions}, {"user", question}},
		Format: json.RawMessage(`{"type":"json_schema","json_schema":{"name":"verdict","strict":true,"schema":` + answerSchema + `}}`)}
	if o.newerLimit {
		body.MaxTokens, body.MaxCompletionTokens = 0, mostTokens
	}
	return json.Marshal(body)
}

func (openAI) answer(data []byte) (string, error) {
	var reply struct {
		Choices []struct {
			Finish  string `json:"finish_reason"`
			Message struct{ Content, Refusal string }
		}
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return "", errNotAnswer
	}
	choice := reply.Choices[0]
	if choice.Message.Refusal != "" {
		return "", errRefused
	}
	return choice.Message.Content, whyStopped(choice.Finish)
}

func whyStopped(reason string) error {
	switch reason {
	case "end_turn", "stop":
		return nil
	case "refusal", "content_filter":
		return errRefused
	case "max_tokens", "length":
		return errCutOff
	case "":
		return errNotAnswer
	}
	return fmt.Errorf("the model stopped for the reason %.40q", reason)
}
