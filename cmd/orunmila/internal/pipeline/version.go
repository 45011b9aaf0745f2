package pipeline

// Version is in the source because the pre-commit framework builds without linker flags.
const Version = "0.1.0"
