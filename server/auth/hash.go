package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// Digest is a quick hash, for a secret that is random or is never stored.
func Digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// composed makes a password the same however a keyboard or a file spells its accents.
func composed(password string) string { return norm.NFC.String(password) }

// argonPrefix starts a stored hash, in the PHC string format. The cost is the one among OWASP's
// equal choices that needs the least memory.
const argonPrefix = "$argon2id$v=19$m=7168,t=5,p=1$"

func hashPassword(password string) string { return hashSalted(password, []byte(rand.Text())) }

func hashSalted(password string, salt []byte) string {
	key := argon2.IDKey([]byte(composed(password)), salt, 5, 7168, 1, 32)
	return argonPrefix + base64.RawStdEncoding.EncodeToString(salt) + "$" + base64.RawStdEncoding.EncodeToString(key)
}

// passwordFits takes as long for a hash that is missing, so that the time does not tell which names exist.
func passwordFits(password, hash string) bool {
	encoded, _, _ := strings.Cut(strings.TrimPrefix(hash, argonPrefix), "$")
	salt, _ := base64.RawStdEncoding.DecodeString(encoded) // a wrong salt fits nothing
	return equal(hashSalted(password, salt), hash)
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
