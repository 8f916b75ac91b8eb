// Package testkit is what the tests of several packages share. Only tests may
// import it.
//
//   - Real models, and what an independent renderer makes of them: [Corpus], [ReferenceCases].
//   - Running a package's program as a user would: [Main], [Program].
//   - A display to open windows on: [StartDisplay].
//   - Looking at pictures: [ReadPNG], [Extent]. Package stage draws them.
//   - Waiting, always with a deadline: [Eventually], [Until], [Receive], [Context].
//   - Errors: [OK], [Must], [ExpectError].
package testkit
