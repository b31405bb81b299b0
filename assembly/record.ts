import { RECORD_AT } from "../src/input/fast/layout";

export function put(field: i32, value: i32): void {
  store<i32>(4 * field, value, RECORD_AT);
}

export function get(field: i32): i32 {
  return load<i32>(4 * field, RECORD_AT);
}
