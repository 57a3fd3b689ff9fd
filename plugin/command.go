package plugin

func (t *Trains) registerCommand() {}
