import { expect, test } from 'vitest';
import { Draft } from '../../demo/playground/drafts.js';

test('a revert can be undone when another tab has edited the same example', () => {
  const mine = new Draft('julia');
  mine.save('// mine');
  new Draft('julia').save('// theirs');

  mine.prepareRevert();
  mine.save(mine.otherText);
  expect(mine.isOriginal).toBe(true);
  expect(mine.otherText).toBe('// mine');
  expect(new Draft(mine.id).otherText).toBe('// mine');
  expect(new Draft('julia').text).toBe('// theirs');
});
