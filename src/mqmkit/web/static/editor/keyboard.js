// Read keys the same way on every keyboard layout.

/**
 * A letter in lower case or a digit, else the key's own name. On a Cyrillic or Arabic layout a letter is the one that
 * a US keyboard has there, and a French keyboard's digits need no Shift.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code, shiftKey }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  if (/^Key[A-Z]$/.test(code) && !/^[ -~]/.test(key)) return code[3].toLowerCase();
  return /^Digit\d$/.test(code) && !shiftKey && key !== "+" ? code[5] : key;
}

/** Whether keys are text for the element, or move through its choices. @param {EventTarget | null} target */
export function takesKeys(target) {
  return target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
}
