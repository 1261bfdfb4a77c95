"""What a device has done, for users who want to know where the time goes."""

from dataclasses import dataclass, field


@dataclass
class Counters:
    draw_calls: int = 0
    """The program's ``Draw*`` calls that drew at least one primitive."""
    gl_draws: int = 0
    """The OpenGL draws that they were merged into."""
    batch_breaks: dict[str, int] = field(default_factory=dict)
    """For each reason, how many batches it ended."""
    programs_compiled: int = 0
    bytes_uploaded: int = 0
    """Vertices, indices and texels; not uniforms."""
    bytes_read_back: int = 0
    gl_objects: int = 0
    """How many OpenGL objects exist now."""
