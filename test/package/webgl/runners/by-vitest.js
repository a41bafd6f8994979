import { expect, test } from 'vitest';
import testCanvases from './dom.cjs';

testCanvases({ test, expect });
