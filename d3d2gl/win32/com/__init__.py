"""Direct3D 9 and D3DX as C sees them. ``signatures.txt`` says what each call takes, and ``thunks`` acts on it."""
