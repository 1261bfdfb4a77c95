"""Animation sets: the interface, and its keyframed and compressed kinds."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null, Struct, Text
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK, D3DERR_NOTFOUND
from d3d2gl.d3dx.animation.application import Double, double
from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.animation.frames import D3DXFRAME
from d3d2gl.d3dx.animation.keys import KEY_WIDTHS, Animation, Keys
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths.values import D3DXQUATERNION, D3DXVECTOR3, quaternion, vector3
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.unknown import Unknown

if TYPE_CHECKING:
    from d3d2gl.d3dx.animation.players import KeyPlayer

__all__ = [
    "D3DXCreateCompressedAnimationSet", "D3DXCreateKeyframedAnimationSet", "ID3DXAnimationSet",
    "ID3DXCompressedAnimationSet", "ID3DXKeyframedAnimationSet",
]  # fmt: skip

_Key = TypeVar("_Key", D3DXKEY_VECTOR3, D3DXKEY_QUATERNION)
_SCALE, _ROTATION, _TRANSLATION = range(3)
_KEY_TYPES: tuple[Any, ...] = D3DXKEY_VECTOR3, D3DXKEY_QUATERNION, D3DXKEY_VECTOR3


class ID3DXAnimationSet(Unknown):
    """An application's own set may subclass this for its counts. Any object with the interface's methods will do."""


def _read_callback(key: Any, name: str) -> tuple[float, Any]:
    if isinstance(key, tuple) and len(key) == 2:
        key = D3DXKEY_CALLBACK(*key)
    if not hasattr(key, "pCallbackData"):
        raise wrong_type(name, "a D3DXKEY_CALLBACK", key)
    return arguments.real(key.Time, f"{name}.Time"), key.pCallbackData


def _read_callbacks(keys: Any, count: int) -> list[tuple[float, Any]]:
    count = arguments.unsigned(count, "NumCallbackKeys")
    listed = arguments.items([keys] if hasattr(keys, "pCallbackData") else keys, "pCallKeys", count) if count else []
    return [_read_callback(key, "each of pCallKeys") for key in listed]


def _read_keys(keys: Any, count: int, channel: int, name: str) -> Keys:
    """From a sequence of structures or of tuples, or from an array with a row for each key."""
    count, width = arguments.unsigned(count, f"the count of {name}"), KEY_WIDTHS[channel]
    if count and isinstance(keys, (list, tuple)):
        keys = b"".join(map(bytes, arguments.structures(_KEY_TYPES[channel], keys, name, count)))
    floats = arguments.number_array(keys if count else b"", "f4", name)
    if len(floats) < count * width:
        raise invalid_call(f"{name} holds {len(floats) // width} keys, not {count}")
    return floats[: count * width].reshape(count, width).copy()


class KeyedSet(ID3DXAnimationSet):
    """What the keyframed and the compressed sets share."""

    def __init__(
        self, name: Any, rate: Double, playback: int, animations: list[Animation], callbacks: list[tuple[float, Any]]
    ) -> None:
        self._name, self._rate = arguments.optional_string(name, "pName") or "", double(rate, "TicksPerSecond")
        if not 0 < self._rate < math.inf:
            raise invalid_call(f"TicksPerSecond is {self._rate}; it must be above 0")
        self._playback = arguments.dword(playback, "Playback")
        if self._playback > D3DXPLAY_PINGPONG:
            raise invalid_call(f"Playback is {self._playback}; it must be D3DXPLAY_LOOP, ONCE or PINGPONG")
        self._animations, self._callbacks = animations, callbacks

    @functools.cached_property
    def _player(self) -> "KeyPlayer":
        from d3d2gl.d3dx.animation.players import KeyPlayer

        return KeyPlayer(self._animations, self._rate, self._playback, self._callbacks)

    def _animation(self, index: int, name: str = "Animation") -> Animation:
        return self._animations[index_below(index, len(self._animations), name)]

    def GetName(self) -> str:
        return self._name

    def GetPeriod(self) -> float:
        return self._player.period

    def GetPeriodicPosition(self, Position: Double) -> float:
        return self._player.periodic(double(Position, "Position"))

    def GetPlaybackType(self) -> int:
        return self._playback

    def GetSourceTicksPerSecond(self) -> float:
        return self._rate

    def GetNumAnimations(self) -> int:
        return len(self._animations)

    @explained
    def GetAnimationNameByIndex(self, Index: int) -> str:
        """Returns the name."""
        return self._animation(Index, "Index").name

    @explained
    def GetAnimationIndexByName(self, pName: Text) -> int:
        """Returns the index."""
        name, names = arguments.string(pName, "pName"), [animation.name for animation in self._animations]
        if name not in names:
            raise failure(D3DERR_NOTFOUND, f"the set {self._name!r} has no animation {name!r}")
        return names.index(name)

    @explained
    def GetSRT(self, PeriodicPosition: Double, Animation: int) -> tuple[D3DXVECTOR3, D3DXQUATERNION, D3DXVECTOR3]:
        """Returns ``scale, rotation, translation``."""
        player, index = self._player, index_below(Animation, len(self._animations), "Animation")
        tick = player.tick(min(max(double(PeriodicPosition, "PeriodicPosition"), 0.0), player.period))
        scale, rotation, translation = player.curves.at(tick, player.select([index]))[:, 0].tolist()
        length = math.hypot(*rotation)
        return vector3(*scale[:3]), quaternion(*(part / length for part in rotation)), vector3(*translation[:3])

    @explained
    def GetCallback(self, Position: Double, Flags: int) -> tuple[float, Any]:
        """The nearest callback's position and data."""
        position, flags = double(Position, "Position"), arguments.dword(Flags, "Flags")
        backward = bool(flags & D3DXCALLBACK_SEARCH_BEHIND_INITIAL_POSITION)
        with_start = not flags & D3DXCALLBACK_SEARCH_EXCLUDING_INITIAL_POSITION
        if not (found := self._player.nearest_callback(position, backward, with_start)):
            raise failure(D3DERR_NOTFOUND, f"there is no callback {'before' if backward else 'after'} {position}")
        return found

    def GetNumCallbackKeys(self) -> int:
        return len(self._callbacks)

    @explained
    def GetCallbackKeys(self) -> list[D3DXKEY_CALLBACK]:
        """Returns a list of the keys."""
        return [D3DXKEY_CALLBACK(*key) for key in self._callbacks]


class ID3DXCompressedAnimationSet(KeyedSet):
    _data: bytes

    @explained
    def GetCompressedData(self) -> ID3DXBuffer:
        """Returns a buffer."""
        return ID3DXBuffer(self._data)


def _key_methods(
    channel: int, word: str, kind: type[_Key]
) -> tuple[
    Callable[[Any, int], int],
    Callable[[Any, int], list[_Key]],
    Callable[[Any, int, int], _Key],
    Callable[[Any, int, int, Struct], int],
    Callable[[Any, int, int], int],
]:
    """Scale, rotation and translation each have the same five."""

    def count(self: "ID3DXKeyframedAnimationSet", Animation: int) -> int:
        index = arguments.unsigned(Animation, "Animation")
        return len(self._animations[index].channels[channel]) if index < len(self._animations) else 0

    def get_all(self: "ID3DXKeyframedAnimationSet", Animation: int) -> list[_Key]:
        """Returns a list of the keys."""
        return [kind.from_buffer_copy(key) for key in self._animation(Animation).channels[channel]]

    def get(self: "ID3DXKeyframedAnimationSet", Animation: int, Key: int) -> _Key:
        """Returns the key."""
        keys = self._animation(Animation).channels[channel]
        return kind.from_buffer_copy(keys[index_below(Key, len(keys), "Key")])

    def put(self: "ID3DXKeyframedAnimationSet", Animation: int, Key: int, pKey: Struct) -> int:
        keys = self._animation(Animation).channels[channel]
        keys[index_below(Key, len(keys), "Key")] = _read_keys(pKey, 1, channel, "pKey")[0]
        return self._edited()

    def remove(self: "ID3DXKeyframedAnimationSet", Animation: int, Key: int) -> int:
        channels = self._animation(Animation).channels
        channels[channel] = np.delete(channels[channel], index_below(Key, len(channels[channel]), "Key"), 0)
        return self._edited()

    methods: dict[str, Any] = {
        "GetNum{}Keys": count, "Get{}Keys": get_all, "Get{}Key": get, "Set{}Key": put, "Unregister{}Key": remove,
    }  # fmt: skip
    for pattern, method in methods.items():
        method.__name__ = method.__qualname__ = pattern.format(word)
        method.__code__ = method.__code__.replace(co_name=method.__name__)  # Errors name the call by its code.
    return explained(count), explained(get_all), explained(get), explained(put), explained(remove)


class ID3DXKeyframedAnimationSet(KeyedSet):
    _capacity = 0

    GetNumScaleKeys, GetScaleKeys, GetScaleKey, SetScaleKey, UnregisterScaleKey = _key_methods(
        _SCALE, "Scale", D3DXKEY_VECTOR3
    )
    GetNumRotationKeys, GetRotationKeys, GetRotationKey, SetRotationKey, UnregisterRotationKey = _key_methods(
        _ROTATION, "Rotation", D3DXKEY_QUATERNION
    )
    GetNumTranslationKeys, GetTranslationKeys, GetTranslationKey, SetTranslationKey, UnregisterTranslationKey = (
        _key_methods(_TRANSLATION, "Translation", D3DXKEY_VECTOR3)
    )

    def _edited(self) -> int:
        vars(self).pop("_player", None)
        return D3D_OK

    @explained
    def RegisterAnimationSRTKeys(
        self,
        pName: Text,
        NumScaleKeys: int,
        NumRotationKeys: int,
        NumTranslationKeys: int,
        pScaleKeys: Struct | Null,
        pRotationKeys: Struct | Null,
        pTranslationKeys: Struct | Null,
    ) -> int:
        """Returns the animation's index."""
        channels = [
            _read_keys(pScaleKeys, NumScaleKeys, _SCALE, "pScaleKeys"),
            _read_keys(pRotationKeys, NumRotationKeys, _ROTATION, "pRotationKeys"),
            _read_keys(pTranslationKeys, NumTranslationKeys, _TRANSLATION, "pTranslationKeys"),
        ]
        if len(self._animations) >= self._capacity:
            raise invalid_call(f"the set is full: it was created with a NumAnimations of {self._capacity}")
        self._animations.append(Animation(arguments.string(pName, "pName"), channels))
        self._edited()
        return len(self._animations) - 1

    @explained
    def UnregisterAnimation(self, Index: int) -> int:
        del self._animations[index_below(Index, len(self._animations), "Index")]
        return self._edited()

    @explained
    def GetCallbackKey(self, Key: int) -> D3DXKEY_CALLBACK:
        """Returns the key."""
        return D3DXKEY_CALLBACK(*self._callbacks[index_below(Key, len(self._callbacks), "Key")])

    @explained
    def SetCallbackKey(self, Key: int, pCallbackKey: D3DXKEY_CALLBACK | tuple[float, object]) -> int:
        self._callbacks[index_below(Key, len(self._callbacks), "Key")] = _read_callback(pCallbackKey, "pCallbackKey")
        return self._edited()

    @explained
    def Compress(self, Flags: int, Lossiness: float, pHierarchy: D3DXFRAME | Null = None) -> ID3DXBuffer:
        """Returns the compressed data."""
        from d3d2gl.d3dx.animation.compression import compress

        if arguments.dword(Flags, "Flags") > D3DXCOMPRESS_STRONG or not 0 <= Lossiness <= 1:
            raise invalid_call(f"Flags is {Flags} and Lossiness {Lossiness}; give D3DXCOMPRESS_DEFAULT and 0 to 1")
        return ID3DXBuffer(compress(self._animations, Lossiness, pHierarchy))


def keyframed_set(name: str, rate: float, animations: list[Animation]) -> ID3DXKeyframedAnimationSet:
    made = ID3DXKeyframedAnimationSet(name, rate, D3DXPLAY_LOOP, animations, [])
    made._capacity = len(animations)
    return made


@explained
def D3DXCreateKeyframedAnimationSet(
    pName: Text | Null,
    TicksPerSecond: Double,
    Playback: int,
    NumAnimations: int,
    NumCallbackKeys: int,
    pCallKeys: Struct | Null = None,
) -> ID3DXKeyframedAnimationSet:
    """Returns the set."""
    made = ID3DXKeyframedAnimationSet(pName, TicksPerSecond, Playback, [], _read_callbacks(pCallKeys, NumCallbackKeys))
    made._capacity = arguments.unsigned(NumAnimations, "NumAnimations")
    return made


@explained
def D3DXCreateCompressedAnimationSet(
    pName: Text | Null,
    TicksPerSecond: Double,
    Playback: int,
    pCompressedData: Data,
    NumCallbackKeys: int,
    pCallKeys: Struct | Null = None,
) -> ID3DXCompressedAnimationSet:
    """Returns the set."""
    from d3d2gl.d3dx.animation.compression import expand

    data, callbacks = (
        bytes(arguments.readable(pCompressedData, "pCompressedData")),
        _read_callbacks(pCallKeys, NumCallbackKeys),
    )
    try:
        animations = expand(data)
    except ValueError as error:
        raise failure(D3DXERR_INVALIDDATA, f"the compressed data cannot be read: {error}") from None
    made = ID3DXCompressedAnimationSet(pName, TicksPerSecond, Playback, animations, callbacks)
    made._data = data
    return made
