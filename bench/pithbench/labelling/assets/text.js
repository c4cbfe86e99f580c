// What can be told from a block's text.

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
// Names and addresses in Latin letters are common in right-to-left text, and the reverse is rare.
const RIGHT_TO_LEFT_WEIGHT = 3;

/** Above 0 for text that reads from the right, below it for other text, and 0 without letters. */
export function leaning(text) {
  const words = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  return words.reduce((sum, word) => sum + (RIGHT_TO_LEFT.test(word) ? RIGHT_TO_LEFT_WEIGHT : -1), 0);
}

export const direction = (lean) => (lean > 0 ? "rtl" : lean < 0 ? "ltr" : "");

const BY = "(?:(?:written|posted|published|reported|story|words|text|écrit|escrito) )?(?:by|par|por|von|door|بقلم|מאת)";
const AUTHOR = "authors?|autor(?:a|in|es|en)?|auteure?s?|text|автор[ы]?|作者|记者|記者|撰文|文|著者|글|기자|الكاتب";
const BYLINE = new RegExp(`^(?:${BY}(?:\\s*[:：]|\\s)|(?:${AUTHOR})\\s*[:：/|])\\s*`, "iu");

/** The names in a byline such as "By Ada Lovelace". */
export const withoutBy = (byline) => byline.replace(BYLINE, "");
