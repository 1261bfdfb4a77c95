// A draw's vertices, as vertices.py stores them, and which of its primitives lies at a pixel.

const arrayOf = (Type, number) => number === undefined ? null : new Type(fromBase64(pool[number]).buffer);
// The centre first, by the top-left rule, and then where other samples may lie
const SAMPLE_OFFSETS = [[1e-3, 1e-4], [-0.15, -0.4], [0.4, -0.15], [-0.4, 0.15], [0.15, 0.4], [-0.45, -0.45], [0.45, -0.45], [-0.45, 0.45], [0.45, 0.45]];

function halfFloat(bits) {
  const exponent = bits >> 10 & 31, fraction = (bits & 1023) / 1024, sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

const READERS = {
  f4: (view, at) => view.getFloat32(at, true), f2: (view, at) => halfFloat(view.getUint16(at, true)),
  u4: (view, at) => view.getUint32(at, true), u2: (view, at) => view.getUint16(at, true),
  i2: (view, at) => view.getInt16(at, true), u1: (view, at) => view.getUint8(at),
};

// A slot is a place in the order of drawing. It leads to a row of the stored data, or to -1 past the end of that.
class Geometry {
  constructor(stored) {
    this.format = pool[stored.format];
    this.rows = arrayOf(Int32Array, stored.order);
    this.numbers = arrayOf(Uint32Array, stored.numbers);
    this.places = arrayOf(Float32Array, stored.places);
    this.matrices = arrayOf(Uint8Array, stored.matrices);
    this.weights = arrayOf(Float32Array, stored.weights);
    this.streams = new Map(Object.entries(stored.streams).map(([stream, data]) => [Number(stream), new DataView(fromBase64(pool[data]).buffer)]));
    this.instances = stored.storedInstances ?? 1;
    const { corners, joins } = this.format;
    this.count = joins === "list" ? Math.floor(this.rows.length / corners) : this.rows.length - corners + 1;
  }

  // In the order that gives its winding
  slotsOf(n) {
    const { corners, joins } = this.format;
    if (joins === "fan") return [0, n + 1, n + 2];
    const first = joins === "list" ? n * corners : n;
    return joins === "strip" && corners === 3 && n % 2 ? [n, n + 2, n + 1] : [first, first + 1, first + 2].slice(0, corners);
  }

  // The one that a slot completes, or else the first
  primitiveOf(slot) {
    const { corners, joins } = this.format;
    return Math.min(this.count - 1, joins === "list" ? Math.floor(slot / corners) : Math.max(0, slot - corners + 1));
  }

  // Pixel coordinates and depth, all times w, and w
  place(slot, instance) {
    const at = 4 * (instance * this.numbers.length + this.rows[slot]);
    return this.places && this.rows[slot] >= 0 && instance < this.instances ? this.places.subarray(at, at + 4) : null;
  }

  values({ stream, offset, dtype, items }, slot, instance) {
    const source = this.format.streams[stream];
    if (!source || (source.divisor && instance >= this.instances)) return null;
    const start = (source.divisor ? instance : this.rows[slot]) * source.size + offset;
    return Array.from({ length: items }, (_, n) => READERS[dtype](this.streams.get(stream), start + n * Number(dtype[1])));
  }

  // Pairs of a world matrix's number and its weight
  blend(slot) {
    const count = this.weights.length / this.numbers.length, first = this.rows[slot] * count;
    return Array.from({ length: count }, (_, n) => [this.matrices[first + n], this.weights[first + n]]).filter(([, weight]) => weight !== 0);
  }

  // The depth at which a triangle that is not culled covers a point. No division comes first, so a corner may lie behind the camera.
  depthAt([a, b, c], x, y) {
    const share = (p, q) => (p[0] - x * p[3]) * (q[1] - y * q[3]) - (p[1] - y * p[3]) * (q[0] - x * q[3]);
    const u = share(b, c), v = share(c, a), w = share(a, b), isClockwise = u + v + w > 0;
    if (!(isClockwise ? Math.min(u, v, w) >= 0 : Math.max(u, v, w) <= 0)) return null;
    const mixed = axis => (u * a[axis] + v * b[axis] + w * c[axis]) / (u + v + w), depth = mixed(2) / mixed(3);
    const isCulled = this.format.culls === (isClockwise ? "clockwise" : "counter-clockwise");
    return !isCulled && mixed(3) > 0 && (this.format.pretransformed || (depth >= 0 && depth <= 1)) ? depth : null;
  }

  *primitives() {
    for (let instance = 0; instance < this.instances; instance++) {
      for (let number = 0; number < this.count; number++) {
        const corners = this.slotsOf(number).map(slot => this.place(slot, instance));
        if (!corners.includes(null)) yield { instance, number, corners };
      }
    }
  }

  // It knows nothing of alpha, stencil or what a shader discards.
  primitiveAt(x, y) {
    if (this.format.corners < 3) return lastLowest(this.primitives(), ({ corners }) => distanceTo(corners[0], corners.at(-1), x, y));
    const sign = { nearest: 1, farthest: -1, last: 0 }[this.format.winner], near = [];
    const straddles = (corners, axis, at) => corners.some(each => each[axis] <= (at + 1) * each[3]) && corners.some(each => each[axis] >= (at - 1) * each[3]);
    for (const each of this.primitives()) if (straddles(each.corners, 0, x) && straddles(each.corners, 1, y)) near.push(each);
    return SAMPLE_OFFSETS.map(([right, down]) => lastLowest(near, ({ corners }) => {
      const depth = this.depthAt(corners, x + right, y + down);
      return depth === null ? null : sign * depth;
    })).find(Boolean);
  }

  // Its corners on the screen, cut at the near plane
  outline({ instance, number }) {
    const corners = this.slotsOf(number).map(slot => this.place(slot, instance));
    if (corners.includes(null)) return [];
    const isInFront = place => this.format.pretransformed || place[2] >= 0;
    return corners.flatMap((from, n) => {
      const to = corners[(n + 1) % corners.length], cut = from.map((value, axis) => value + (to[axis] - value) * from[2] / (from[2] - to[2]));
      return present([isInFront(from) && from, isInFront(from) !== isInFront(to) && cut]);
    }).map(([x, y, , w]) => [x / w, y / w]).filter(point => point.every(Number.isFinite));
  }
}

// Among the items that have a score
function lastLowest(items, scoreOf) {
  let found = null, lowest = Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score !== null && score <= lowest) [found, lowest] = [item, score];
  }
  return found;
}

function distanceTo(from, to, x, y) {
  if (from[3] <= 0 || to[3] <= 0) return null;
  const left = from[0] / from[3], top = from[1] / from[3], width = to[0] / to[3] - left, height = to[1] / to[3] - top;
  const along = Math.max(0, Math.min(1, ((x - left) * width + (y - top) * height) / (width ** 2 + height ** 2) || 0));
  return Math.hypot(left + along * width - x, top + along * height - y);
}

let lastGeometry = [null, null];

function geometryOf({ vertices }) {
  if (!vertices || vertices.note) return null;
  if (lastGeometry[0] !== vertices) lastGeometry = [vertices, new Geometry(vertices)];
  return lastGeometry[1];
}
