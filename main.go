// Trains is a Dragonfly server with minecart trains. Run it with -help for its flags.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/chat"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/command"
	"github.com/dragonfly-trains/trains/plugin/standalone"
)

func main() {
	if err := run(standalone.ParseFlags()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(flags standalone.Flags) error {
	// Caught before anything is opened, so that an early Ctrl-C closes it properly.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	if flags.Messages != "" {
		return flags.PrintMessages(os.Stdout)
	}
	file, err := flags.Read()
	if err != nil {
		return err
	}
	if flags.Check {
		settings, err := file.Encode()
		fmt.Print(string(settings))
		return err
	}
	conf, err := flags.Open(file, slog.Default())
	if err != nil {
		return err
	}

	railway := plugin.Config{Settings: file.Settings, Folder: file.World.Folder, Path: flags.Config, Override: flags.Override}
	if flags.Offline {
		railway.Operator = func(*player.Player) bool { return true }
	}
	srv, trains, err := railway.NewServer(conf)
	if err != nil {
		return err
	}
	if flags.Demo {
		if err := standalone.StartDemo(ctx, srv.World(), trains, os.Stdout); err != nil {
			return err
		}
	}

	chat.Global.Subscribe(chat.StdoutSubscriber{})
	srv.Listen()
	context.AfterFunc(ctx, func() { _ = srv.Close() })
	go command.Console{Out: os.Stdout}.Serve(os.Stdin)
	for range srv.Accept() { //nolint:revive // Ranging is what lets players in.
		// A host would give each player its handler here.
	}
	return nil
}
