// Two-way conversion between an internal type and its stored form, declared as a table of fields.
// A key of the table is an internal name, and its value is the stored name. The compiler requires an entry for
// every internal field, so renaming or adding one cannot change a format unnoticed.

/** Converts between an internal value and its stored form. */
export interface Mapper<Internal, Stored> {
  encode: (value: Internal) => Stored;
  decode: (stored: Stored) => Internal;
}

/** A value without field names, which can be stored as it is. */
type Unstructured = string | number | boolean | null | undefined | Unstructured[];

type CanCopy<Value, Stored> = [Value, Value, Stored] extends [Unstructured, Stored, Value] ? true : false;

/** The stored name of a field, with a mapper if the field's value has fields of its own. */
type FieldEntry<Value, Stored> = {
  [Name in keyof Stored]-?:
    | (CanCopy<Value, Stored[Name]> extends true ? Name : never)
    | [Name, Mapper<NonNullable<Value>, NonNullable<Stored[Name]>>];
}[keyof Stored];

/** One entry for each field of `Internal`. */
export type FieldTable<Internal, Stored> = { [Key in keyof Internal]-?: FieldEntry<Internal[Key], Stored> };

/** Returns a mapper that copies a value whose field names are themselves a format. */
export const mapIdentity = <Value>(): Mapper<Value, Value> => ({ encode: (value) => value, decode: (value) => value });

/**
 * Returns the mapper of an object type. Undefined fields and fields that `table` lacks are omitted.
 * @param table The stored name of each internal field, in the order in which the fields are written.
 */
export function mapFields<Internal, Stored>(table: FieldTable<Internal, Stored>): Mapper<Internal, Stored> {
  type Entry = [storedName: string, mapper: Mapper<unknown, unknown>];
  const fields = Object.entries(table as Record<string, string | Entry>).map(([internalName, entry]) => {
    const [storedName, mapper]: Entry = typeof entry === "string" ? [entry, mapIdentity()] : entry;
    return { internalName, storedName, mapper };
  });
  const convert = (source: unknown, direction: "encode" | "decode") => {
    const target: Record<string, unknown> = {};
    for (const { internalName, storedName, mapper } of fields) {
      const [from, to] = direction === "encode" ? [internalName, storedName] : [storedName, internalName];
      const value = (source as Record<string, unknown>)[from];
      if (value !== undefined) target[to] = mapper[direction](value);
    }
    return target;
  };
  return {
    encode: (value) => convert(value, "encode") as Stored,
    decode: (stored) => convert(stored, "decode") as Internal,
  };
}

/** Returns the mapper of an array whose elements `element` converts. */
export const mapArray = <Internal, Stored>(element: Mapper<Internal, Stored>): Mapper<Internal[], Stored[]> => ({
  encode: (values) => values.map(element.encode),
  decode: (stored) => stored.map(element.decode),
});

/** Returns the mapper of a two-element tuple whose elements `element` converts. */
export const mapPair = <Internal, Stored>(
  element: Mapper<Internal, Stored>,
): Mapper<[Internal, Internal], [Stored, Stored]> => ({
  encode: ([first, second]) => [element.encode(first), element.encode(second)],
  decode: ([first, second]) => [element.decode(first), element.decode(second)],
});

/** Returns the mapper of a dictionary whose keys are kept and whose values `element` converts. */
export function mapDictionary<Key extends string, Internal, Stored>(
  element: Mapper<Internal, Stored>,
): Mapper<Partial<Record<Key, Internal>>, Partial<Record<Key, Stored>>> {
  const convert = <From, To>(source: Partial<Record<Key, From>>, convertValue: (value: From) => To) =>
    Object.fromEntries(
      Object.entries<From | undefined>(source).flatMap(([key, value]) => (value ? [[key, convertValue(value)]] : [])),
    ) as Partial<Record<Key, To>>;
  return { encode: (values) => convert(values, element.encode), decode: (stored) => convert(stored, element.decode) };
}
