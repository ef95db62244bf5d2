/** The engine's records as plain objects, by the layouts that Python exports. Arrays of numbers are not copied. */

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

/** Field names come out in camel case. Signed 64-bit integers become numbers; unsigned ones, which hold bits, do not. */
export function readRecord(layout, buffer, offset = 0) {
  if (layout.fields) {
    const record = {};
    for (const [name, field] of Object.entries(layout.fields)) {
      field.key ??= name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
      record[field.key] = readRecord(field, buffer, offset + field.offset);
    }
    return record;
  }
  if (layout.type) return readNumbers(layout.type, buffer, offset, 1)[0];
  const { item, length } = layout;
  if (item.type) return readNumbers(item.type, buffer, offset, length);
  return Array.from({ length }, (_, index) => readRecord(item, buffer, offset + index * item.size));
}

function readNumbers(type, buffer, offset, length) {
  const numbers = new ARRAYS[type](buffer, offset, length);
  return type === "int64" ? Array.from(numbers, Number) : numbers;
}
