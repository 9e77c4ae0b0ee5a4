<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jshmem-shaded</artifactId>
  <description>Guice, Guava, ASM, Typesafe Config and FastCSV under io.jshmem.shaded, where a program's own copies never meet them</description>

  <properties>
    <relocated.jar>${project.build.directory}/relocated.zip</relocated.jar>
  </properties>

  <!-- What is copied in is optional, so that it does not reach a user's project under its old names. -->
  <dependencies>
    <!-- Components are annotated with it, so it keeps its name. -->
    <dependency>
      <groupId>jakarta.inject</groupId>
      <artifactId>jakarta.inject-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
      <classifier>classes</classifier>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.typesafe</groupId>
      <artifactId>config</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.4.0</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <!-- The copies go to target/classes ahead of the compiler, so that every phase of the other modules sees them. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <!-- Relocating takes seconds, so it is done again only when a pom has changed. -->
          <execution>
            <id>is-up-to-date</id>
            <phase>initialize</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <exportAntProperties>true</exportAntProperties>
              <target>
                <uptodate property="relocated.already" targetfile="${relocated.jar}.unpacked">
                  <srcfiles dir=".." includes="pom.xml,shaded/pom.xml"/>
                </uptodate>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>unpack</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${relocated.already}</skip>
              <target>
                <delete dir="${project.build.outputDirectory}/io"/>
                <unzip src="${relocated.jar}" dest="${project.build.outputDirectory}">
                  <patternset includes="io/**,META-INF/LICENSE"/>
                </unzip>
                <!-- The jar plugin goes by the files' times. -->
                <touch>
                  <fileset dir="${project.build.outputDirectory}"/>
                </touch>
                <touch file="${relocated.jar}.unpacked"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <skip>${relocated.already}</skip>
              <outputFile>${relocated.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>com.google.inject:guice</include>
                  <include>com.google.guava:guava</include>
                  <include>com.google.guava:failureaccess</include>
                  <include>com.typesafe:config</include>
                  <include>org.ow2.asm:asm</include>
                  <include>aopalliance:aopalliance</include>
                  <include>de.siegmar:fastcsv</include>
                </includes>
                <excludes>
                  <exclude>io.jshmem:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <includes>
                    <include>com/**/*.class</include>
                    <include>de/siegmar/fastcsv/reader/*.class</include>
                    <include>de/siegmar/fastcsv/util/*.class</include>
                    <include>org/**/*.class</include>
                    <include>META-INF/LICENSE</include>
                  </includes>
                </filter>
                <!-- Every PE reads this jar's index, so it lacks the parts of Guava that Guice does not reach. -->
                <filter>
                  <artifact>com.google.guava:guava</artifact>
                  <excludes>
                    <exclude>com/google/common/escape/**</exclude>
                    <exclude>com/google/common/eventbus/**</exclude>
                    <exclude>com/google/common/graph/**</exclude>
                    <exclude>com/google/common/hash/**</exclude>
                    <exclude>com/google/common/html/**</exclude>
                    <exclude>com/google/common/io/**</exclude>
                    <exclude>com/google/common/net/**</exclude>
                    <exclude>com/google/common/reflect/**</exclude>
                    <exclude>com/google/common/xml/**</exclude>
                    <exclude>com/google/thirdparty/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.google.inject</pattern>
                  <shadedPattern>io.jshmem.shaded.guice</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.common</pattern>
                  <shadedPattern>io.jshmem.shaded.guava</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.typesafe.config</pattern>
                  <shadedPattern>io.jshmem.shaded.config</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.objectweb.asm</pattern>
                  <shadedPattern>io.jshmem.shaded.asm</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.aopalliance</pattern>
                  <shadedPattern>io.jshmem.shaded.aopalliance</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>de.siegmar.fastcsv</pattern>
                  <shadedPattern>io.jshmem.shaded.fastcsv</shadedPattern>
                </relocation>
                <!-- Guice's system properties, so that neither copy obeys what is set for the other. -->
                <relocation>
                  <pattern>^guice_</pattern>
                  <shadedPattern>jshmem.internal.guice_</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
