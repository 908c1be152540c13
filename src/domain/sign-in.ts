import { z } from 'zod';
import { Instant } from './fields';
import { HttpUrl } from './models/model';

export const NewSignInLink = z.strictObject({
  url: HttpUrl.max(500).describe('The address at which the browser reaches Belfry. The link works only there'),
});

export const SignInLink = z.object({ url: z.string().describe('Works once'), expires_at: Instant });
export type SignInLink = z.infer<typeof SignInLink>;

export const SignIn = z.strictObject({ code: z.string().max(200).describe('What follows "#sign-in=" in a link') });
