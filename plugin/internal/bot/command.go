package bot

import (
	"context"

	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Output is a command's answer, with each line written like [Message.Text].
type Output struct {
	// Lines report success and Errors failure.
	Lines, Errors []string
}

// Command runs a line such as "/train list" and returns what the command printed
// while it ran. Anything that it prints later is only in [View.Messages].
func (b *Bot) Command(ctx context.Context, line string) (Output, error) {
	rec := b.Record(packet.IDCommandOutput)
	origin := protocol.CommandOrigin{Origin: protocol.CommandOriginPlayer, UUID: uuid.New()}
	err := b.act(ctx, func(*View) (packet.Packet, error) {
		return &packet.CommandRequest{CommandLine: line, CommandOrigin: origin, Version: "latest"}, nil
	})

	var out Output
	for _, arrival := range rec.Stop() {
		pk := arrival.Packet.(*packet.CommandOutput)
		if pk.CommandOrigin.UUID != origin.UUID {
			continue
		}
		for _, m := range pk.OutputMessages {
			if text := spell(m.Message, m.Parameters); m.Success {
				out.Lines = append(out.Lines, text)
			} else {
				out.Errors = append(out.Errors, text)
			}
		}
	}
	return out, err
}
