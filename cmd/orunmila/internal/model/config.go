// Package model asks a language model about claims. It is the only package that reaches a model's service.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Config says which model to ask, and where.
type Config struct {
	Model string
	// Timeout covers all calls and their retries together.
	Timeout time.Duration

	protocol protocol
	endpoint *url.URL
	header   http.Header
	key      string
}

// FromEnvironment reads the user's variables. Nothing in a repository has a say, since the key goes to the endpoint.
func FromEnvironment(env func(string) string) (c Config, err error) {
	get := func(name string) string { return strings.TrimSpace(env(name)) }
	c = Config{Model: get("ORUNMILA_DEEP_MODEL"), header: http.Header{"Content-Type": {"application/json"}}}
	if c.Timeout, err = time.ParseDuration(cmp.Or(get("ORUNMILA_DEEP_TIMEOUT"), "2m")); err != nil || c.Timeout <= 0 {
		return c, errors.New("ORUNMILA_DEEP_TIMEOUT must be a length of time such as 90s or 5m")
	}
	switch provider := get("ORUNMILA_DEEP_PROVIDER"); {
	case provider == "anthropic", provider == "" && get("ANTHROPIC_API_KEY")+get("ANTHROPIC_AUTH_TOKEN") != "":
		err = c.useAnthropic(get)
	case provider == "openai", provider == "" && get("OPENAI_API_KEY")+get("OPENAI_BASE_URL") != "":
		err = c.useOpenAI(get)
	case provider == "":
		err = errors.New("no model to ask: set ANTHROPIC_API_KEY, OPENAI_API_KEY, or OPENAI_BASE_URL for a server such as Ollama")
	default:
		err = fmt.Errorf("ORUNMILA_DEEP_PROVIDER is %q; use anthropic or openai", provider)
	}
	return c, err
}

// Host is where the claims go.
func (c Config) Host() string { return c.endpoint.Host }

func (c *Config) useAnthropic(get func(string) string) error {
	c.protocol, c.Model = anthropic{}, cmp.Or(c.Model, "claude-haiku-4-5")
	c.header.Set("Anthropic-Version", "2023-06-01")
	if c.key = get("ANTHROPIC_API_KEY"); c.key != "" {
		c.header.Set("X-Api-Key", c.key)
	} else if c.key = get("ANTHROPIC_AUTH_TOKEN"); c.key != "" {
		c.header.Set("Authorization", "Bearer "+c.key)
	} else {
		return errors.New("set ANTHROPIC_API_KEY")
	}
	return c.locate("ANTHROPIC_BASE_URL", cmp.Or(get("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"), "v1/messages")
}

func (c *Config) useOpenAI(get func(string) string) error {
	if err := c.locate("OPENAI_BASE_URL", cmp.Or(get("OPENAI_BASE_URL"), "https://api.openai.com/v1"), "chat/completions"); err != nil {
		return err
	}
	isUnder := func(domain string) bool { return strings.HasSuffix(c.endpoint.Hostname(), domain) }
	original := isUnder(".openai.com")
	onAzure := isUnder(".azure.com") || isUnder(".azure.us") || isUnder(".azure.cn") || isUnder(".azure-api.net")
	c.protocol, c.key = openAI{original || onAzure}, get("OPENAI_API_KEY")
	switch {
	case original && c.key == "":
		return errors.New("set OPENAI_API_KEY")
	case original:
		c.Model = cmp.Or(c.Model, "gpt-5.6-luna")
	case c.Model == "":
		return fmt.Errorf("set ORUNMILA_DEEP_MODEL to a model that %s serves", c.Host())
	}
	if c.key != "" {
		c.header.Set("Authorization", "Bearer "+c.key)
	}
	for header, variable := range map[string]string{"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"} {
		if value := get(variable); value != "" {
			c.header.Set(header, value)
		}
	}
	return nil
}

func (c *Config) locate(variable, base, path string) error {
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return fmt.Errorf("%s must be an address that starts with https:// or http://", variable)
	}
	c.endpoint = address.JoinPath(path)
	return nil
}
