/** The engine's records as objects, by the layouts that Python exports. */

const ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/**
 * Fields have their names in camel case, and are read only when asked for, so a record cannot be spread or cloned.
 * Signed 64-bit integers become numbers; unsigned ones, which hold bits, stay BigInts.
 */
export function readRecord(layout, buffer, offset = 0) {
  if (layout.fields) return new (classOf(layout))(buffer, offset);
  if (layout.type) return readNumbers(layout.type, buffer, offset, 1)[0];
  const { item, length } = layout;
  if (item.type) return readNumbers(item.type, buffer, offset, length);
  return Array.from({ length }, (_, index) => readRecord(item, buffer, offset + index * item.size));
}

/** Kept beside the layouts, which must stay plain data: each replay sends them to a worker. */
const classes = new WeakMap();

function classOf(layout) {
  if (!classes.has(layout)) classes.set(layout, recordClass(layout.fields));
  return classes.get(layout);
}

function recordClass(fields) {
  return class {
    #buffer;
    #offset;
    #read = {};

    constructor(buffer, offset) {
      [this.#buffer, this.#offset] = [buffer, offset];
    }

    static {
      for (const [name, field] of Object.entries(fields)) {
        const key = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
        Object.defineProperty(this.prototype, key, {
          get() {
            return (this.#read[key] ??= readRecord(field, this.#buffer, this.#offset + field.offset));
          },
        });
      }
    }
  };
}

function readNumbers(type, buffer, offset, length) {
  const numbers = new ARRAYS[type](buffer, offset, length);
  return type === "int64" ? Array.from(numbers, Number) : numbers;
}
