package app

import (
	"cmp"
	"os"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"
)

// verbatim keeps the bytes of text arguments. Kong's own mappers pass them through JSON, which
// spoils a file's name that is not UTF-8.
func verbatim() []kong.Option {
	text := kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
		token, err := ctx.Scan.PopValue("string")
		if err != nil {
			return err
		}
		if output, ok := target.Addr().Interface().(*Output); ok {
			return output.UnmarshalText([]byte(token.String()))
		}
		target.SetString(token.String())
		return nil
	})
	return []kong.Option{kong.KindMapper(reflect.String, text), kong.TypeMapper(reflect.TypeFor[Output](), text)}
}

// standard is promoted to any command that embeds the flags.
func (f *Flags) standard() *Flags { return f }

// checkArguments takes every file that a command's own arguments and flags name for an input.
func checkArguments(parsed *kong.Context) error {
	var flags *Flags
	var values []*kong.Value
	for node := cmp.Or(parsed.Selected(), parsed.Model.Node); node != nil; node = node.Parent {
		if command, ok := node.Target.Addr().Interface().(interface{ standard() *Flags }); ok {
			flags = cmp.Or(flags, command.standard())
		}
		if values = append(values, node.Positional...); node.Argument != nil {
			values = append(values, node.Argument)
		}
		for _, flag := range node.Flags {
			values = append(values, flag.Value)
		}
	}
	if flags == nil {
		return nil
	}
	var files []string
	for _, value := range values {
		if !slices.Contains([]any{&flags.Output, &flags.Record, &flags.Trace}, value.Target.Addr().Interface()) {
			files = appendFiles(files, value.Target)
		}
	}
	return flags.CheckInputs(files...)
}

// appendFiles leaves folders out, since a program may well save in one that it is given.
func appendFiles(files []string, value reflect.Value) []string {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.String:
		if info, err := os.Stat(value.String()); err == nil && !info.IsDir() {
			files = append(files, value.String())
		}
	case reflect.Slice:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() == reflect.String; i++ {
			files = appendFiles(files, value.Index(i))
		}
	}
	return files
}
