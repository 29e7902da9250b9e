// Finding students by id, email or name, however that is spelt or ordered.

import { readings } from "./pinyin.js";

// Keeps a long name of characters with several readings cheap.
const MOST_SPELLINGS = 16;
const searchable = new WeakMap();

/** Those whom every word of the query fits: whole ids and names first, then their beginnings. */
export function search(students, query) {
  const words = query.split(/\s+/).map(folded).filter(Boolean);
  if (!words.length) return query ? [] : students;
  const whole = words.join("");
  const rank = (texts) => texts.includes(whole) + texts.some((text) => text.startsWith(whole));
  return students
    .filter((one) => words.every((word) => textsOf(one).some((text) => text.includes(word))))
    .sort((a, b) => rank(textsOf(b)) - rank(textsOf(a)));
}

function textsOf(student) {
  if (!searchable.has(student)) {
    const { id, studentId, email, name, formerIds } = student;
    // A name may be stored given name first, and typed family name first.
    const parts = name.split(/[\s,]+/);
    const orders = [
      name,
      parts.toReversed().join(""),
      [parts.at(-1), ...parts.slice(0, -1)].join(""),
    ];
    const texts = [...new Set([id, studentId, email, ...formerIds, ...orders].map(folded))];
    searchable.set(student, [...texts, ...texts.flatMap(inPinyin)]);
  }
  return searchable.get(student);
}

/** In full and by initials: 李小波 is lixiaobo and lxb. */
function inPinyin(text) {
  if (!/\p{Script=Han}/u.test(text)) return [];
  let spellings = [[]];
  for (const own of [...text].map(readings)) {
    spellings = spellings.flatMap((start) => own.map((reading) => [...start, reading]));
    spellings = spellings.slice(0, MOST_SPELLINGS);
  }
  return spellings.flatMap((syllables) => [
    syllables.join(""),
    syllables.map(([initial]) => initial).join(""),
  ]);
}

/** Only letters and digits, without case, accents or full-width forms. */
function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();
}
