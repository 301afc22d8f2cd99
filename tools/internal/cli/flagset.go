package cli

import (
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// flagSet is package flag with repeatable flags, one-letter forms, and flags
// after arguments. The libraries that add these import package net, with which
// a plain `go build` would not give a static binary.
type flagSet struct {
	*flag.FlagSet
	letters map[string]string // by long name
}

func newFlagSet(name string) *flagSet {
	s := &flagSet{flag.NewFlagSet(name, flag.ContinueOnError), map[string]string{}}
	s.SetOutput(io.Discard)
	return s
}

// parse sets the flags in args, and returns the other arguments.
func (s *flagSet) parse(args []string) (rest []string, err error) {
	for len(args) > 0 {
		if err := s.Parse(args); err != nil {
			return nil, err
		}
		if used := len(args) - s.NArg(); s.NArg() == 0 || used > 0 && args[used-1] == "--" {
			return append(rest, s.Args()...), nil
		}
		rest, args = append(rest, s.Arg(0)), s.Args()[1:]
	}
	return rest, nil
}

// Changed reports whether the command line has the flag.
func (s *flagSet) Changed(name string) (found bool) {
	s.Visit(func(f *flag.Flag) { found = found || f.Name == name || f.Name == s.letters[name] })
	return found
}

// abbreviate gives a flag a one-letter form.
func (s *flagSet) abbreviate(name, letter string) {
	s.letters[name] = letter
	s.Var(s.Lookup(name).Value, letter, "")
}

// StringP is String with a one-letter form.
func (s *flagSet) StringP(name, letter, value, usage string) *string {
	defer s.abbreviate(name, letter)
	return s.String(name, value, usage)
}

// StringArrayVar declares a flag that may be repeated. Its uses replace the default.
func (s *flagSet) StringArrayVar(p *[]string, name string, value []string, usage string) {
	var given []string
	s.Func(name, usage, func(text string) error {
		given = append(given, text)
		*p = given
		return nil
	})
	*p, s.Lookup(name).DefValue = value, strings.Join(value, ",")
}

// StringArray is StringArrayVar with a new variable.
func (s *flagSet) StringArray(name string, value []string, usage string) *[]string {
	s.StringArrayVar(&value, name, value, usage)
	return &value
}

// Int32Var declares a flag that takes a 32-bit integer.
func (s *flagSet) Int32Var(p *int32, name string, value int32, usage string) {
	s.Func(name, usage, func(text string) error {
		n, err := strconv.ParseInt(text, 10, 32)
		*p = int32(n)
		return err
	})
	*p, s.Lookup(name).DefValue = value, strconv.Itoa(int(value))
}

// usages describes each flag.
func (s *flagSet) usages() string {
	var b strings.Builder
	s.VisitAll(func(f *flag.Flag) {
		if len(f.Name) == 1 {
			return
		}
		value, usage := flag.UnquoteUsage(f)
		form := "    --" + f.Name + " " + value
		if letter := s.letters[f.Name]; letter != "" {
			form = "-" + letter + "," + form[3:]
		}
		if f.DefValue != "" && f.DefValue != "0" && f.DefValue != "false" {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(&b, "  %-30s %s\n", form, usage)
	})
	return b.String()
}
