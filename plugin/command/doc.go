// Package command is /train, and a console to run it from. The plugin registers the
// command by itself, so a host needs this package only for the console:
//
//	go command.Console{Out: os.Stdout}.Serve(os.Stdin)
//
// A player's command runs on the goroutine of their world, which must never wait for
// another. Whatever involves other worlds is therefore done in the background, and
// answered in the chat.
package command
