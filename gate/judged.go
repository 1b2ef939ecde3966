package gate

// judged keeps what a Result needs to start the run that it judged.
type judged struct{}
