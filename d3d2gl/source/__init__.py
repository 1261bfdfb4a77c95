"""What the assembler and the HLSL compiler share: source files, their tokens, and the C preprocessor."""
